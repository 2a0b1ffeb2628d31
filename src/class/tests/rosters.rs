//! Tests of rosters as platforms export them and spreadsheets save them.

use proptest::prelude::*;

use super::*;

/// Returns each student with the first cell of their row, and the class.
fn rows(paths: &[&str], roster: impl AsRef<[u8]>) -> (String, Class) {
    let paths: Vec<String> = paths
        .iter()
        .map(|path| format!("submissions/{path}"))
        .collect();
    let course = Course::with(&paths.iter().map(String::as_str).collect::<Vec<_>>());
    let class = course
        .file("roster.csv", roster)
        .classroom("deadline = 2024-12-05")
        .class();
    let table = &class.gradebook.as_ref().unwrap().rows;
    let row = |student: &Student| {
        student
            .identity
            .gradebook_row
            .map_or("none", |row| table[row][0].as_str())
    };
    let lines: Vec<String> = class
        .students
        .iter()
        .map(|(name, student)| format!("{name}={}", row(student)))
        .collect();
    (lines.join("; "), class)
}

#[test]
fn canvas_matches_by_id_alone() {
    let roster = "Student,ID,SIS User ID,Section,Sum (77)\n\
                  ,,,,Manual Posting\n    Points Possible,,,,100\n\
                  \"Married, Ada\",1001,1003,A,\n\"Rivera, Bo\",1002,s2,A,\n\
                  \"Student, Test\",1009,,A,\nTotal,,,,\n```\n";
    let (found, class) = rows(
        &["quillada_1001_50001_sum.py", "riverabo_1003_50002_sum.py"],
        roster,
    );
    assert_eq!(
        found,
        "Rivera, Bo=Rivera, Bo; quillada=Married, Ada; riverabo=none"
    );
    class.assert_missing("Rivera, Bo", "a like name");
    class.assert_warns("not on the roster");
}

#[test]
fn moodle_is_read_in_any_language_and_gives_the_time() {
    let work = ["Ada Quill_11_assignsubmission_file/sum.py"];
    let polish = "Identyfikator;Imię i nazwisko;Stan;Ocena\n\
                  Uczestnik 11;Ada Quill;;\nUczestnik 12;Ada Quill;;\n";
    assert_eq!(
        rows(&work, polish).0,
        "Ada Quill (11)=Uczestnik 11; Ada Quill (12)=Uczestnik 12"
    );
    let english = "Identifier,Full name,Last modified (submission)\n\
                   Participant 11,Ada Quill,\"Friday, 6 December 2024, 12:29 AM\"";
    let (_, class) = rows(&work, english);
    assert_eq!(
        class.students["Ada Quill"].submissions["sum"]
            .late
            .as_ref()
            .unwrap()
            .minutes,
        Some(30)
    );
}

#[test]
fn plain_lists_match_by_name_login_or_address() {
    for roster in [
        "Zoë Quill\n",
        "Quill, Zoë\n",
        "Name\nQUILL, Zoe\n",
        "Class list\n\nlast name\tfirst name\nQuill\tZoë\n",
    ] {
        let (found, _) = rows(&["quillzoë_1001_50001_sum.py"], roster);
        assert!(
            found.starts_with("quillzoë=") && !found.contains([';']) && !found.ends_with("none"),
            "{found}"
        );
    }
    let (found, _) = rows(
        &["aq/sum.py", "hw1-br/sum.py", "007/sum.py"],
        "Ada,aq@example.org\nbr\nCy,7\nDi\n",
    );
    assert_eq!(found, "007=Cy; Di=Di; aq=Ada; hw1-br=br");
}

#[test]
fn a_blackboard_login_may_hold_an_underscore() {
    let work = [
        "hw_s_1_attempt_2024-12-05-10-00-00_sum.py",
        "hw_s_2_attempt_2024-12-05-10-00-00_sum.py",
    ];
    assert_eq!(
        rows(
            &work,
            "Last Name,First Name,Username\nQuill,Ada,s_1\nRivera,Bo,s_2\n"
        )
        .0,
        "1=Quill; 2=Rivera"
    );
}

#[test]
fn two_candidates_are_no_match_and_neither_row_gets_a_zero() {
    let (found, class) = rows(&["Ada Quill/sum.py"], "name,id\nAda Quill,1\nAda Quill,2\n");
    assert_eq!(
        found,
        "Ada Quill=none; Ada Quill (1)=Ada Quill; Ada Quill (2)=Ada Quill"
    );
    assert!(
        class
            .students
            .values()
            .all(|own| own.reviews_of("sum").len() == 1)
    );
    class.assert_warns("row 2 or 3");
    let (found, class) = rows(
        &["quillada_1001_50001_sum.py", "quillada_1002_50002_sum.py"],
        "Ada Quill\n",
    );
    assert_eq!(found.matches("=none").count(), 2, "{found}");
    assert!(
        class
            .students
            .values()
            .all(|own| own.reviews_of("sum").len() == 1)
    );
    class.assert_warns("row 1");
}

#[test]
fn a_file_that_is_no_roster_is_refused_with_the_remedy() {
    for (roster, words) in [
        ("PK\x03\x04", "save it as CSV"),
        ("\n,,\n", "no students"),
        ("a\n\"b\nc\n", "never closed"),
    ] {
        let error = Course::with(&["submissions/"])
            .file("roster.csv", roster)
            .try_find(&["submissions"])
            .unwrap_err();
        assert!(format!("{error:#}").contains(words), "{error:#}");
    }
}

proptest! {
    #![proptest_config(crate::property_test::seeded(64))]

    #[test]
    fn every_way_of_saving_gives_the_same_class(
        delimiter in "[,;\t]",
        line_end in "\n|\r\n|\r|\n\n",
        above in "|Week 1\n|Grades,,\n,,\n",
        name in "[A-Z][a-zë]{1,5}[,;'\"]? [A-Z][a-z张]{1,5}",
        (is_upper, is_utf16) in any::<(bool, bool)>(),
    ) {
        let header = if is_upper { "STUDENT, ID ,SECTION" } else { "Student,ID,Section" };
        let quoted = format!("\"{}\"", name.replace('"', "\"\""));
        let table = format!("\u{feff}{above}{header}\nAda,1001,A\n@,1002,A\n,,\n");
        let text = table.replace(',', &delimiter).replace('\n', &line_end).replace('@', &quoted);
        let bytes: Vec<u8> = if is_utf16 {
            text.encode_utf16().flat_map(u16::to_le_bytes).collect()
        } else {
            text.into()
        };
        prop_assert_eq!(rows(&["x_1001_50001_sum.py"], bytes).0, format!("{name}={name}; x=Ada"));
    }

    #[test]
    fn no_roster_loses_a_student_who_submitted(
        text in "(ada|Name|ID|Participant |[0-9é#=\"]|,|;|\n|sep=){0,30}",
    ) {
        let course = Course::with(&["submissions/ada/sum.py"]).file("roster.csv", text);
        if let Ok(class) = course.try_find(&["submissions"]) {
            prop_assert_eq!(class.students["ada"].submissions.len(), 1);
        }
    }
}
