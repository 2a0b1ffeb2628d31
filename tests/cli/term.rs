//! Tests of attempts, and of each problem's own deadline and weight.

use crate::support::*;

fn hand_in(workspace: &Workspace, student: &str, day: u32, answer: u32) {
    let name = format!("in/Week 1_{student}_attempt_2025-03-{day:02}-10-00-00_double.py");
    workspace.write(name, format!("print({answer})"));
}

#[test]
fn the_best_attempt_counts_after_its_penalty_and_marks_are_penalised_too() {
    require!("python3");
    let workspace = Workspace::new("deadline = 2025-03-10\npoints = 80\nrubric.style = 20");
    workspace.add_test("1", "1\n", "2\n");
    let classroom =
        "[classroom]\ndeadline = 2025-06-01\nlate_penalty = 50\nextensions.dee = '2 days'\n";
    for (student, answers) in [
        ("ada", [2, 3]),
        ("bo", [3, 2]),
        ("cy", [2, 2]),
        ("dee", [3, 2]),
    ] {
        hand_in(&workspace, student, 9, answers[0]);
        hand_in(&workspace, student, 11, answers[1]);
    }
    workspace.write("grader.toml", classroom);
    assert_eq!(
        scores(&workspace.json("run in", 0)),
        "ada=WA:0 bo=AC:40 cy=AC:40 dee=AC:80"
    );
    workspace.write("grader.toml", format!("{classroom}attempt = 'best'"));
    workspace.write("marks.csv", "student,item,points\nbo,style,20\nbo,adjust,3");
    assert_eq!(
        scores(&workspace.json("run in", 0)),
        "ada=AC:80 bo=AC:53 cy=AC:80 dee=AC:80"
    );
    assert_contains(
        workspace.grader("show ada double 1 --from in", 0).stdout,
        &["AC"],
    );
    assert_contains(workspace.grader("run in", 0).stdout, &["scores higher"]);
}

#[test]
fn the_total_over_several_weeks_is_weighted() {
    require!("python3");
    let workspace = Workspace::new("weight = 0.5");
    workspace.add_test("1", "1\n", "2\n");
    let second = "\n--- problem.toml\nweight = 3\n--- tests/1.in\n1\n--- tests/1.out\n3";
    workspace.write_all("problems/triple", second);
    workspace.write_all(
        "submissions",
        "\n--- ada/double.py\nprint(2)\n--- ada/triple.py\nprint(3)",
    );
    workspace.write(
        "marks.csv",
        "student,problem,item,points\nada,double,adjust,-20\nada,triple,adjust,-10",
    );
    workspace.grader("run -p double -o 1.json", 0);
    workspace.grader("run -p triple -o 2.json", 0);
    assert_contains(
        workspace.grader("report 1.json --format csv", 0).stdout,
        &["ada,80,40,"],
    );
    assert_contains(
        workspace
            .grader("report 1.json 2.json --format csv", 0)
            .stdout,
        &["ada,80,90,310,"],
    );
}
