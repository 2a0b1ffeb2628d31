//! Tests classes with two problems, in which each doubt and each time belongs to one result.

use crate::support::*;

const POLICY: &str =
    "[classroom]\ndeadline = '2025-03-14 23:59'\ntime_zone = 'UTC'\nlate_penalty = 10\n";
const CANVAS: &str = "Student,ID,Section\n\"Quill, Ada\",1001,A\n\"Reed, Bo\",1002,A\n";
const TEAMS: &str = "Student,Team\nAda Quill,Red\nBo Reed,Red\n";

/// A workspace with the problems `double` and `twice`, and a right program at each path.
fn class(paths: &[&str], roster: &str) -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .write("problems/twice/tests/1.in", "21\n")
        .write("problems/twice/tests/1.out", "42\n")
        .write("grader.toml", POLICY)
        .write("teams.csv", TEAMS)
        .write("roster.csv", roster);
    for path in paths {
        workspace.write(path, DOUBLE_PY);
    }
    workspace
}

/// Lists each student's results as in `Ada=100,0?team`: the score and the reasons for review.
fn grades(workspace: &Workspace, args: &str) -> String {
    let document = workspace.json(args, 0);
    let mut by_student = std::collections::BTreeMap::<_, Vec<_>>::new();
    for result in array(&document["results"]) {
        let student = string(&result["student"]);
        let listed = document["students"][student]["roster_name"].as_str();
        let mut grade = result["score"].as_f64().unwrap().to_string();
        for review in result.get("review").map_or(&[][..], array) {
            grade += &format!("?{}", string(&review["reason"]));
        }
        by_student
            .entry(listed.unwrap_or(student))
            .or_default()
            .push(grade);
    }
    let lines = by_student
        .iter()
        .map(|(name, grades)| format!("{name}={}", grades.join(",")));
    Vec::from_iter(lines).join("; ")
}

#[test]
fn a_canvas_teammate_is_in_doubt_only_for_the_group_assignment() {
    let work = [
        "double/quillada_1001_50001_a.py",
        "double/reedbo_1002_50002_a.py",
        "twice/ateam_1001_50003_a.py",
    ];
    let workspace = class(&work, CANVAS);
    assert_eq!(
        grades(&workspace, "run double twice --roster roster.csv"),
        "Quill, Ada=100,100?team; Reed, Bo=100,0?team"
    );
}

#[test]
fn unknown_work_is_a_doubt_for_each_result_that_it_could_fill() {
    let work = [
        "in/double/ada.py",
        "in/double/bo.py",
        "in/twice/bo.py",
        "in/twice/xyz99.py",
    ];
    let workspace = class(&work, "Ada\nBo\nCy\n");
    let expected = "Ada=100,0?identity; Bo=100,100; Cy=0,0?identity; xyz99=0?identity,100?identity";
    assert_eq!(grades(&workspace, "run in --roster roster.csv"), expected);
    workspace.grader("run in -o saved.json", 0);
    assert_eq!(
        grades(&workspace, "report saved.json --roster roster.csv"),
        expected
    );
}

#[test]
fn a_worksheets_times_count_only_for_its_own_download() {
    let work = [
        "double/Ada Quill_11_assignsubmission_file/a.py",
        "double/Bo Reed_12_assignsubmission_file/a.py",
        "twice/Ada Quill_31_assignsubmission_file/a.py",
    ];
    let sheet = "Identifier,Full name,Last modified (submission)\n\
                 Participant 31,Ada Quill,20 March 2025 09:00\nParticipant 32,Bo Reed,-\n";
    let workspace = class(&work, sheet);
    let run = "run double twice --roster roster.csv";
    assert_eq!(
        grades(&workspace, run),
        "Ada Quill=100?date,90; Bo Reed=100?date,0"
    );
    workspace.write("grader.toml", "");
    assert_eq!(grades(&workspace, run), "Ada Quill=100,100; Bo Reed=100,0");
}

#[test]
fn an_identical_copy_changes_no_penalty() {
    let resent = [
        "double/quillada_1001_50001_a.py",
        "double/reedbo_LATE_1002_50002_a.py",
    ];
    assert_eq!(
        grades(
            &class(&resent, CANVAS),
            "run double -p double --roster roster.csv --teams teams.csv"
        ),
        "Quill, Ada=100; Reed, Bo=100"
    );
    let refiled = [
        "in/quillada_LATE_1001_50001_double.py",
        "mail/Ada Quill/double.py",
    ];
    assert_eq!(
        grades(
            &class(&refiled, CANVAS),
            "run in mail -p double --roster roster.csv"
        ),
        "Quill, Ada=90; Reed, Bo=0"
    );
}

#[test]
fn a_teams_latest_version_is_chosen_for_each_problem() {
    let work = [
        "double/reedbo_1002_50002_a.py",
        "twice/quillada_1001_50003_a.py",
    ];
    let workspace = class(&work, CANVAS);
    workspace.write("double/quillada_1001_50001_a.py", "print(0)\n");
    assert_eq!(
        grades(
            &workspace,
            "run double twice --roster roster.csv --teams teams.csv"
        ),
        "Quill, Ada=100?identity,100; Reed, Bo=100?identity,100"
    );
}

#[test]
fn a_teams_work_has_the_time_of_the_member_who_sent_it() {
    let roster = "Name,Submitted\nAda Quill,2025-03-15 08:00\nBo Reed,\n";
    let workspace = class(&["submissions/Ada Quill/double.py"], roster);
    assert_eq!(
        grades(
            &workspace,
            "run -p double --roster roster.csv --teams teams.csv"
        ),
        "Ada Quill=90; Bo Reed=90"
    );
}

#[test]
fn an_extension_that_fits_namesakes_marks_their_late_and_missing_work() {
    let work = [
        "double/quillada_LATE_1001_50001_a.py",
        "double/quillada_1002_50002_a.py",
        "twice/quillada_1001_50003_a.py",
    ];
    let workspace = class(&work, "");
    workspace.write(
        "grader.toml",
        format!("{POLICY}extensions.'Ada Quill' = '1d'"),
    );
    assert_eq!(
        grades(&workspace, "run double twice"),
        "quillada (1001)=100?extension,100; quillada (1002)=100,0?extension"
    );
}
