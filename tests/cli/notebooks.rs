//! Tests of notebooks, and of sources that an editor has saved as text files.

use serde_json::json;

use crate::support::*;

/// A notebook with a title, these code cells, and a large saved output.
fn notebook(cells: &[&str]) -> String {
    let code = cells
        .iter()
        .map(|text| json!({"cell_type": "code", "source": text, "outputs": ["x".repeat(600_000)]}));
    let title = json!({"cell_type": "markdown", "source": ["# Title"]});
    json!({"nbformat": 4, "cells": Vec::from_iter([title].into_iter().chain(code))}).to_string()
}

#[test]
fn an_error_names_its_cell() {
    require!("python3");
    let workspace = Workspace::new("checks.own.forbid = ['eval']");
    workspace
        .submit(
            "right.ipynb",
            notebook(&[
                "%pip install x\nn = int(input())",
                "%%bash\nls",
                "print(2 * n)",
            ]),
        )
        .submit("crash.ipynb", notebook(&["a = 1", "\na / 0"]))
        .submit("syntax.ipynb", notebook(&["a = 1", "def f(:"]))
        .submit("eval.ipynb", notebook(&["print(2 * eval(input()))"]))
        .submit("damaged.ipynb", "{\"cells\": [");
    let document = workspace.json("run", 0);
    assert_eq!(
        verdicts(&document),
        "crash=RE damaged=CE eval=WA right=AC syntax=CE"
    );
    let results = by_student(&document);
    assert_contains(
        string(&results["crash"]["tests"][0]["message"]),
        &["double.ipynb cell 3, line 2"],
    );
    assert_contains(
        string(&results["syntax"]["message"]),
        &["double.ipynb\", cell 3, line 1"],
    );
    assert_contains(
        string(&results["eval"]["tests"][1]["message"]),
        &["cell 2, line 1"],
    );
    assert_contains(string(&results["damaged"]["message"]), &["no notebook"]);
}

#[test]
fn a_notebook_works_with_a_driver_and_is_compared_by_its_code() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace.write(
        "problems/double/include/main.py",
        "from solution import twice\nprint(twice(int(input())))",
    );
    let code = "def twice(n):\n    total = 0\n    for i in range(abs(n)):\n        if n > 0:\n            total += 2\n        else:\n            total -= 2\n    while total % 2:\n        total = [x for x in (total, 1) if x][0] + 1\n    return total\n";
    workspace
        .submit("ada.ipynb", notebook(&[code]))
        .submit("bo.py", code);
    assert_eq!(workspace.verdicts(), "ada=AC bo=AC");
    assert_contains(
        workspace.grader("similarity", 0).stdout,
        &["ada", "bo", "100"],
    );
}

#[test]
fn a_source_saved_as_text_is_graded_and_marked() {
    require!("python3");
    let workspace = Workspace::new("");
    workspace
        .write("submissions/ada/double.py.txt", DOUBLE_PY)
        .write("submissions/bo.py.txt", DOUBLE_PY);
    workspace
        .submit("cy.py", DOUBLE_PY)
        .write("submissions/cy/double.py.txt", "print(0)");
    let document = workspace.json("run", 0);
    assert_eq!(verdicts(&document), "ada=AC bo=AC cy=AC");
    let results = by_student(&document);
    assert_contains(results["ada"]["review"].to_string(), &["double.py.txt"]);
    assert!(!results["cy"].to_string().contains("as if"));
}
