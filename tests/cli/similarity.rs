//! Tests the reports and flags of `grader similarity`, and its ranking in a large class.

use std::time::Instant;

use serde_json::{Value, json};

use crate::support::*;

const ORIGINAL: &str = include_str!("../fixtures/similarity/rooms/a.py");
const COPY: &str = include_str!("../fixtures/similarity/rooms/a+reordered.py");
const OTHER: &str = include_str!("../fixtures/similarity/rooms/c.py");

fn small_class() -> Workspace {
    let workspace = Workspace::new("");
    workspace
        .submit("ada.py", ORIGINAL)
        .submit("bo.py", OTHER)
        .submit("cy.py", COPY);
    workspace
}

fn students(document: &Value) -> Vec<Value> {
    array(&document["pairs"])
        .iter()
        .map(|pair| pair["students"].clone())
        .collect()
}

#[test]
fn a_copy_is_listed_as_a_lead() {
    let workspace = small_class();
    let document = workspace.json("similarity -j 1", 0);
    assert_eq!(students(&document), [json!(["ada", "cy"])]);
    assert!(
        document["pairs"][0]["problem"] == "double"
            && document["pairs"][0]["similarity"].as_f64() > Some(0.9)
    );
    assert_contains(
        workspace.grader("similarity", 0).stdout,
        &["ada", "cy", "leads to look into, not findings"],
    );
}

#[test]
fn one_student_is_compared_with_everyone() {
    let workspace = small_class();
    assert_eq!(
        students(&workspace.json("similarity -s cy", 0)),
        [json!(["ada", "cy"])]
    );
    assert!(students(&workspace.json("similarity -s bo", 0)).is_empty());
}

#[test]
fn a_list_that_is_cut_short_says_so() {
    let workspace = small_class();
    let document = workspace
        .submit("di.py", ORIGINAL)
        .json("similarity --top 1", 0);
    assert_eq!(students(&document), [json!(["ada", "di"])]);
    assert_contains(&document["warnings"], &["--top"]);
}

#[test]
fn starter_code_is_a_file_or_a_folder() {
    let workspace = small_class();
    workspace
        .write("handout/start.py", ORIGINAL)
        .write("handout/task.pdf", [0; 99]);
    for starter in ["handout", "handout/start.py"] {
        assert!(
            students(&workspace.json(&format!("similarity --starter {starter}"), 0)).is_empty()
        );
    }
    for starter in ["absent.py", "handout/task.pdf", "problems"] {
        assert_contains(
            workspace
                .grader(&format!("similarity --starter {starter}"), 2)
                .stderr,
            &[starter],
        );
    }
}

#[test]
fn the_page_shows_both_sides_as_text() {
    let workspace = small_class();
    workspace.submit(
        "<img src=x>.py",
        format!("# </li><script>alert(1)</script>\n{ORIGINAL}"),
    );
    workspace.grader("similarity -o pairs.html", 0);
    let page = workspace.read("pairs.html");
    assert_contains(
        &page,
        &[
            "heapq.heappush(busy, end)",
            "heapq.heappush(heap, e)",
            "&lt;script&gt;",
            "&lt;img",
        ],
    );
    assert!(
        !["<script", "<img", "http:", "https:"]
            .iter()
            .any(|mark| page.contains(mark))
    );
}

/// Returns thirty lines that every student has, and thirty random ones. In their templates, `V` is
/// a variable whose name starts with `prefix`, `O` an operator and `N` a number.
fn random_program(seed: u64, prefix: &str) -> String {
    let mut random = Random(seed);
    let mut pick = |choices: &'static str| random.pick(&Vec::from_iter(choices.split('|')));
    let statements = "V = V O V[V]|for V in range(V O N): V O= V|if V O N > V: V.append(V)|\
                      V[V O N] = max(V, V O V)|while V < V: V O= N|print(V O V[N])|\
                      V, V = V O V, V[V][V]|V = [V O N for V in V]";
    let mut program = ORIGINAL.to_owned();
    for _ in 0..30 {
        for symbol in pick(statements).chars() {
            match symbol {
                'V' => program.extend([prefix, pick("a|b|c|d|e|f")]),
                'O' => program.push_str(pick("+|-|*|%|^")),
                'N' => program.push_str(pick("0|1|2|3|10")),
                _ => program.push(symbol),
            }
        }
        program.push('\n');
    }
    program
}

#[test]
fn ten_copies_rank_first_in_a_class_of_a_thousand() {
    let workspace = Workspace::new("");
    for student in 0..1000 {
        let program = if student < 990 {
            random_program(student, "x")
        } else {
            random_program(student - 990, "y")
        };
        workspace.submit(&format!("s{student}.py"), program);
    }
    let start = Instant::now();
    let document = workspace.json("similarity", 0);
    println!("1,000 submissions in {:.2?}", start.elapsed());
    let top_ten = &students(&document)[..10];
    for original in 0..10 {
        let pair = json!([format!("s{original}"), format!("s{}", original + 990)]);
        assert!(top_ten.contains(&pair), "{top_ten:?}");
    }
    assert!(
        document["pairs"][10]["similarity"].as_f64() < Some(0.6),
        "{}",
        document["pairs"][10]["similarity"]
    );
}
