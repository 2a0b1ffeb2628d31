//! Tests who gets which grade: teams, aliases, rosters, times and merged results.

use crate::support::*;

const WRONG_PY: &str = "print(0)\n";
const CANVAS: &str = "Student,ID,Section,Week 1 (7)\n\"Quill, Ada\",1001,A,\n\
                      \"Reed, Bo\",1002,A,75\n\"Stone, Cy\",1003,A,\n";
const TEAMS: &str = "Student,Team\nAda Quill,Team Red\n1002,Team Red\n";

fn canvas_team() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .write("in/teamred_1001_50001_double.py", DOUBLE_PY)
        .write("book.csv", CANVAS)
        .write("teams.csv", TEAMS);
    workspace
}

#[test]
fn a_canvas_teammate_keeps_their_cell_until_the_teams_are_given() {
    let workspace = canvas_team();
    let run = "run in --roster book.csv --format canvas --strict";
    let unsure = workspace.grader(run, 1);
    assert_contains(unsure.stdout, &["1001,A,100\n", "1002,A,75\n", "1003,A,\n"]);
    assert_contains(unsure.stderr, &["stays as it was", "Reed, Bo; Stone, Cy"]);
    let csv = workspace.grader("run in --roster book.csv --format csv", 0);
    assert_contains(csv.stdout, &[",review\n", "--teams"]);

    let settled = workspace.grader(&format!("{run} --teams teams.csv"), 0);
    assert_contains(&settled.stdout, &["1002,A,100\n", "1003,A,0\n"]);
    assert_contains(settled.stderr, &["Reed, Bo (75 to 100)"]);

    workspace.grader("run in --roster book.csv -o saved.json", 0);
    let report = "report saved.json --roster book.csv --teams teams.csv --format canvas --strict";
    assert_eq!(workspace.grader(report, 0).stdout, settled.stdout);
}

#[test]
fn canvas_own_export_of_groups_gives_the_teams_and_their_ids() {
    let workspace = canvas_team();
    workspace.write(
        "teams.csv",
        "name,canvas_user_id,user_id,login_id,group_name\n\
         Ada Quill,1001,s1,aq,Team Red\nBo Reed,1002,s2,br,Team Red\n",
    );
    let output = workspace.grader("run in --teams teams.csv --format canvas --strict", 0);
    assert_contains(output.stdout, &["Ada Quill,1001,,100", "Bo Reed,1002,,100"]);
}

#[test]
fn a_mistake_in_the_teams_stops_the_run_and_names_its_row() {
    let workspace = canvas_team();
    for (row, words) in [("Cy Stnoe,Blue", "write their id"), ("1002,Blue", "too")] {
        workspace.write("teams.csv", format!("{TEAMS}{row}\n"));
        let output = workspace.grader("run in --roster book.csv --teams teams.csv", 2);
        assert_contains(output.stderr, &["teams.csv, row 4", words]);
    }
}

#[test]
fn moodle_teams_share_a_grade_and_teammates_are_no_similar_pair() {
    let workspace = Workspace::new("");
    workspace
        .write("in/Red_2_assignsubmission_file/double.py", DOUBLE_PY)
        .write("in/Blue_3_assignsubmission_file/double.py", WRONG_PY)
        .write(
            "sheet.csv",
            "Identifier,Full name,Group\nParticipant 1,Ada,Blue\nParticipant 2,Bo,Blue\n\
             Participant 3,Cy,Red\nParticipant 4,Di,Red\nParticipant 5,Ed,Green\n",
        );
    let document = workspace.json("run in --roster sheet.csv --strict", 0);
    assert_eq!(verdicts(&document), "Ada=WA Bo=WA Cy=AC Di=AC Ed=MISSING");
    assert_eq!(by_student(&document)["Di"]["team"], "Red");
    let ranking = workspace.json("similarity in --roster sheet.csv", 0);
    assert_eq!(ranking["compared"], 2);
}

#[test]
fn teams_need_no_roster() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("cy.py", WRONG_PY)
        .write("teams.csv", "Student,Team\nada,1\nbo,1\n");
    let document = workspace.json("run --teams teams.csv --strict", 0);
    assert_eq!(verdicts(&document), "ada=AC bo=AC cy=WA");
}

#[test]
fn weeks_merge_by_person_under_the_rosters_name_and_id() {
    let workspace = Workspace::new("");
    workspace
        .write("problems/echo/tests/1.in", "")
        .write("problems/echo/tests/1.out", "0\n")
        .write("a/quillada_1001_50001_double.py", DOUBLE_PY)
        .write("b/Ada Quill/echo.py", WRONG_PY)
        .write("b/Bo Reed/echo.py", WRONG_PY)
        .write("book.csv", CANVAS);
    workspace.grader("run a -p double --roster book.csv -o a.json", 0);
    workspace.grader("run b -p echo --roster book.csv -o b.json", 0);
    let expected = "student,id,double,echo,total,double verdict,echo verdict\n\
                    \"Quill, Ada\",1001,100,100,200,AC,AC\n\
                    \"Reed, Bo\",1002,0,100,100,MISSING,AC\n\
                    \"Stone, Cy\",1003,0,0,0,MISSING,MISSING\n";
    for files in ["a.json b.json", "b.json a.json --roster book.csv"] {
        let csv = workspace.grader(&format!("report {files} --format csv"), 0);
        let mut lines = Vec::from_iter(csv.stdout.lines());
        lines[1..].sort();
        assert_eq!(lines, Vec::from_iter(expected.lines()), "{files}");
    }
    workspace.grader("report a.json b.json --feedback back", 0);
    assert_contains(
        workspace.read("back/quillada.txt"),
        &["Feedback for Quill, Ada (1001)", "200/200"],
    );
}

#[test]
fn a_late_day_follows_the_clock_when_it_changes() {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", DOUBLE_PY)
        .submit("bo.py", DOUBLE_PY)
        .write(
            "grader.toml",
            "[classroom]\ndeadline = '2025-10-25 23:59'\nlate_penalty_per_day = 10",
        )
        .write(
            "roster.csv",
            "Name,Submitted\nada,26.10.2025 23:30\nbo,27.10.2025 00:10\n",
        );
    let mut command = workspace.command("run --roster roster.csv --format json");
    let output = run(command.env("TZ", "CET-1CEST,M3.5.0,M10.5.0/3"), 0);
    assert_eq!(scores(&output.json()), "ada=AC:90 bo=AC:80");
}

#[test]
fn a_rosters_time_is_read_as_written_or_marked() {
    let workspace = Workspace::new("");
    workspace.submit("ada.py", DOUBLE_PY);
    let policy =
        "[classroom]\ndeadline = '2025-03-14 22:00'\ntime_zone = 'Etc/GMT-1'\nlate_penalty = 10";
    let mut wrong = Vec::new();
    for (time, setting, score, is_marked) in [
        ("04.03.2025 08:00", "", 100.0, false),
        (
            "04.03.2025 08:00",
            "date_order = 'month-first'",
            90.0,
            false,
        ),
        ("25-03-14 23:10", "", 100.0, true),
        ("14-Mar-25 23:10", "", 90.0, false),
        ("15 March 2025", "", 90.0, false),
        ("14 March 2025 21:30 UTC", "", 90.0, false),
        ("14 March 2025 21:30 PST", "", 100.0, true),
        ("14 de marzo de 2025, 11:10 p. m.", "", 90.0, false),
    ] {
        workspace
            .write("grader.toml", format!("{policy}\n{setting}"))
            .write("roster.csv", format!("Name;Submitted\nada;{time}\n"));
        let result = &workspace.json("run --roster roster.csv", 0)["results"][0];
        if result["score"] != score || result.get("review").is_some() != is_marked {
            wrong.push((time, setting));
        }
    }
    assert_eq!(wrong, []);
}

#[test]
fn one_prefix_is_cut_from_all_of_an_assignments_folders() {
    for (folders, expected) in [
        (
            &["hw1-mary-ann"][..],
            "ann=MISSING bo=MISSING hw1-mary-ann=AC",
        ),
        (
            &["hw1-mary-ann", "hw1-bo"],
            "ann=MISSING hw1-bo=AC hw1-mary-ann=AC",
        ),
        (&["cs1-hw-ann", "cs1-hw-bo"], "cs1-hw-ann=AC cs1-hw-bo=AC"),
    ] {
        let workspace = Workspace::new("");
        for folder in folders {
            workspace.write(format!("submissions/{folder}/double.py"), DOUBLE_PY);
        }
        workspace.write("roster.csv", "Username\nann\nbo\n");
        assert_eq!(
            verdicts(&workspace.json("run --roster roster.csv", 0)),
            expected
        );
    }
}

#[test]
fn a_number_for_blind_marking_is_no_id_on_a_plain_list() {
    for name in ["Participant", "Teilnehmerin"] {
        let workspace = Workspace::new("");
        workspace
            .write(
                format!("submissions/{name}_2_assignsubmission_file/a.py"),
                DOUBLE_PY,
            )
            .write("roster.csv", "ID,Name\n1,Ada\n2,Bo\n");
        let document = workspace.json("run --roster roster.csv --strict", 1);
        assert_eq!(
            verdicts(&document),
            format!("Ada=MISSING Bo=MISSING {name}=AC")
        );
    }
}

#[test]
fn a_student_may_have_the_name_of_a_summary_row() {
    let workspace = Workspace::new("");
    let roster = "Last name,First name,ID\nMean,Sok,\nCount,,7\nMean,,\n,,Total\n";
    workspace
        .submit("7.py", DOUBLE_PY)
        .write("roster.csv", roster);
    let document = workspace.json("run --roster roster.csv --strict", 0);
    assert_eq!(verdicts(&document), "7=AC Sok Mean=MISSING");
}

#[test]
fn aliases_without_a_roster_get_a_warning() {
    let workspace = Workspace::new("");
    workspace
        .submit("xyz99.py", DOUBLE_PY)
        .write("grader.toml", "[classroom.aliases]\nxyz99 = 'Ada'");
    assert_contains(
        &workspace.json("run", 0)["warnings"],
        &["aliases", "--roster"],
    );
}

#[test]
fn show_has_the_warnings_of_a_student_who_shares_a_name() {
    let workspace = Workspace::new("");
    workspace
        .write("problems/echo/tests/1.in", "")
        .write("problems/echo/tests/1.out", "0\n")
        .write("submissions/ada_1001_50001_double.py", DOUBLE_PY)
        .write("submissions/ada_1002_50002_double.py", DOUBLE_PY)
        .write("submissions/ada_1002_50003_double_or_echo.py", WRONG_PY);
    let warnings = |id| workspace.grader(&format!("show {id} echo"), 0).stderr;
    assert!(!warnings(1001).contains("double_or_echo"));
    assert_contains(warnings(1002), &["has nothing graded for echo"]);
}
