//! Tests of the marks that are given by hand in `marks.csv`.

use crate::support::*;

const HEADER: &str = "student,problem,item,points,comment\n";

fn class() -> Workspace {
    let workspace = Workspace::new("points = 80\nrubric.style = 20");
    workspace.add_test("1", "1\n", "2\n");
    workspace
        .submit("ada.py", "print(2)")
        .submit("bo.py", "print(3)");
    workspace
}

fn mark<'a>(workspace: &'a Workspace, rows: &str) -> &'a Workspace {
    workspace.write("marks.csv", format!("{HEADER}{rows}"))
}

#[test]
fn marks_reach_every_report_as_text() {
    require!("python3");
    let workspace = class();
    let rows = "student,problem,item,points,comment,line\nada,double,style,15,<img src=x> tidy,\nada,double,adjust,-5,,\n\
                ada,double,adjust,+1,,\nada,double,,,'=why two,double.py:1\nbo,double,override,55,appeal,";
    workspace.write("marks.csv", rows);
    let document = workspace.json("run --feedback notes", 0);
    assert_eq!(scores(&document), "ada=AC:91 bo=WA:55");
    assert_eq!(document["results"][0]["max_score"], 100.0);
    for format in [
        "table",
        "csv",
        "markdown",
        "junit",
        "html",
        "gradescope -s ada",
    ] {
        let report = workspace
            .grader(&format!("run --format {format}"), 0)
            .stdout;
        assert_contains(&report, &["tidy"]);
        assert!(
            !["markdown", "junit", "html"].contains(&format)
                || !report.replace("\\<", "").contains("<img"),
            "{report}"
        );
    }
    assert_contains(
        workspace.grader("show ada double", 0).stdout,
        &["91/100", "style 15/20", "line 1: =why two"],
    );
    let page = workspace.read("notes/ada.html");
    assert_contains(
        &page,
        &[
            "print(2)</div><p class=\"comment\">=why two",
            "&lt;img src=x&gt; tidy",
        ],
    );
    assert!(!page.contains("appeal") && !page.contains("<script"));
}

#[test]
fn a_file_as_a_spreadsheet_saves_it_gives_the_same_marks() {
    require!("python3");
    let workspace = class();
    for text in [
        "\u{feff}sep=;\r\nWeek 1;;\r\n;;;;\r\nStudent;Problem;Item;Points;Comments;\r\nADA ; Double;Style;12,5;;\r\n".into(),
        utf16("item\tpoints\tstudent\nstyle\t12.5\tada\n"),
        format!("{HEADER}\nada,double,style,\"12,5\",\"two\nlines\"\nbo,double,style,,\n").into_bytes(),
    ] {
        assert_eq!(scores(&workspace.write("marks.csv", text).json("run", 0)), "ada=AC:92.5 bo=WA:0");
    }
    workspace.write("marks.csv", "student,total\nsomeone,3");
    assert_eq!(scores(&workspace.json("run", 0)), "ada=AC:80 bo=WA:0");
}

#[test]
fn a_row_that_is_not_understood_stops_the_run_at_its_line() {
    let workspace = class();
    for (row, cause) in [
        ("adda,double,style,5,", "did you mean `ada`"),
        ("ada,dubble,style,5,", "no problem"),
        ("ada,double,stile,5,", "no item"),
        ("ada,double,style,21,", "more than the 20"),
        ("ada,double,style,-1,", "negative"),
        ("ada,double,style,nan,", "not a number"),
        ("ada,double,,5,", "no item"),
        ("ada,double,style,12,5", "decimals"),
        ("ada,double,style,12,good, but short", "more cells"),
        (
            "ada,double,style,5,\"open\nbo,double,adjust,1,\"",
            "never closed",
        ),
        (
            "ada,double,style,5,\"open\nbo,double,adjust,1,",
            "never closed",
        ),
        ("bo,double,style,2,", "line 2 gives other points"),
    ] {
        let rows = format!("bo,double,style,1,\r\n\r\n{row}\r\n");
        assert_contains(
            mark(&workspace, &rows).grader("run", 2).stderr,
            &["marks.csv:4", cause],
        );
    }
    mark(&workspace, "bo,double,style,1,");
    workspace.grader("handout -o marks.csv", 2);
    assert_contains(
        workspace.grader("run -o marks.csv", 2).stderr,
        &["would be destroyed"],
    );
}

#[test]
fn saved_results_take_newer_marks_and_otherwise_keep_theirs() {
    require!("python3");
    let workspace = class();
    mark(&workspace, "ada,double,style,5,\nbo,double,override,70,").grader("run -o saved.json", 0);
    assert_eq!(scores(&workspace.json("run -s ada", 0)), "ada=AC:85");
    mark(&workspace, "ada,double,style,20,");
    assert_eq!(
        scores(&workspace.json("report saved.json", 0)),
        "ada=AC:100 bo=WA:0"
    );
    mark(&workspace, "");
    assert_eq!(
        scores(&workspace.json("report saved.json", 0)),
        "ada=AC:85 bo=WA:70"
    );
}

#[test]
fn a_team_shares_its_marks_unless_a_member_has_their_own() {
    require!("python3");
    let workspace = class();
    workspace.write(
        "roster.csv",
        "Student,Team\nada,Owls\ncy,Owls\ndee,Owls\nbo,",
    );
    let rows = "ada,double,style,10,\nOwls,double,adjust,2,\ndee,double,adjust,-30,";
    let document = mark(&workspace, rows).json("run --roster roster.csv --teams roster.csv", 0);
    assert_eq!(scores(&document), "ada=AC:92 bo=WA:0 cy=AC:92 dee=AC:60");
    let teams = "--roster roster.csv --teams roster.csv";
    workspace.grader(&format!("run {teams} -s cy -o cy.json"), 0);
    assert_eq!(scores(&workspace.json("report cy.json", 0)), "cy=AC:92");
    workspace.write("marks.csv", "student,item,points,alone\nada,override,0,yes");
    workspace.grader(&format!("run {teams} -o all.json"), 0);
    assert_eq!(
        scores(&workspace.json("report all.json", 0)),
        "ada=AC:0 bo=WA:0 cy=AC:80 dee=AC:80"
    );
}

#[test]
fn moodle_gets_the_comments_and_no_grade_that_is_not_final() {
    require!("python3");
    let workspace = class();
    let sheet = "Identifier,Full name,Grade,Maximum Grade,Feedback comments\nParticipant 1,ada,,10.00,\nParticipant 2,bo,7,10.00,mine";
    mark(&workspace, "ada,double,style,10,a < b").write("sheet.csv", sheet);
    let fill = || workspace.grader("run --roster sheet.csv --format moodle", 0);
    assert_contains(
        fill().stdout,
        &[
            "ada,9,10.00,<p>style 10/20: a &lt; b</p>",
            "bo,7,10.00,mine",
        ],
    );
    assert_contains(fill().stderr, &["bo has work that is not fully marked"]);
    workspace.write("grader.toml", "classroom.scale_grades = false");
    assert_contains(fill().stdout, &["ada,90,"]);
}

#[test]
fn an_override_settles_a_judge_error_and_missing_work() {
    require!("python3");
    let workspace = class();
    workspace
        .write("problems/double/checker.py", "raise SystemExit(9)")
        .write("roster.txt", "ada\nbo\ncy");
    let csv = mark(
        &workspace,
        "ada,double,override,60,\ncy,double,override,40,",
    )
    .grader("run --roster roster.txt --format csv", 3)
    .stdout;
    assert_contains(csv, &["ada,60,60,JE", "bo,,,JE", "cy,40,40,MISSING"]);
}
