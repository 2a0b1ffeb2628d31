//! `grader similarity`: its reports, its flags and a large class.

use std::time::Instant;

use serde_json::{Value, json};

use crate::course::*;

const ORIGINAL: &str = include_str!("../fixtures/similarity/rooms/a.py");
const COPY: &str = include_str!("../fixtures/similarity/rooms/a+reordered.py");
const OTHER: &str = include_str!("../fixtures/similarity/rooms/c.py");

fn small_class() -> Course {
    let course = Course::new("");
    course
        .submit("ada.py", ORIGINAL)
        .submit("bo.py", OTHER)
        .submit("cy.py", COPY);
    course
}

fn students(document: &Value) -> Vec<Value> {
    document["pairs"]
        .as_array()
        .unwrap()
        .iter()
        .map(|pair| pair["students"].clone())
        .collect()
}

#[test]
fn a_copy_is_listed_as_a_lead() {
    let course = small_class();
    let document = course.document(&["similarity", "-j", "1"], 0);
    assert_eq!(students(&document), [json!(["ada", "cy"])]);
    assert!(
        document["pairs"][0]["problem"] == "double"
            && document["pairs"][0]["similarity"].as_f64() > Some(0.9)
    );
    assert_mentions(
        course.grader(&["similarity"], 0).stdout,
        &["ada", "cy", "leads to look into, not findings"],
    );
}

#[test]
fn one_student_is_held_against_everyone() {
    let course = small_class();
    assert_eq!(
        students(&course.document(&["similarity", "-s", "cy"], 0)),
        [json!(["ada", "cy"])]
    );
    assert!(students(&course.document(&["similarity", "-s", "bo"], 0)).is_empty());
}

#[test]
fn a_list_that_is_cut_short_says_so() {
    let course = small_class();
    let document = course
        .submit("di.py", ORIGINAL)
        .document(&["similarity", "--top", "1"], 0);
    assert_eq!(students(&document), [json!(["ada", "di"])]);
    assert_mentions(&document["warnings"], &["--top"]);
}

#[test]
fn starter_code_is_a_file_or_a_folder() {
    let course = small_class();
    course
        .write("handout/start.py", ORIGINAL)
        .write("handout/task.pdf", [0; 99]);
    for starter in ["handout", "handout/start.py"] {
        assert!(students(&course.document(&["similarity", "--starter", starter], 0)).is_empty());
    }
    for starter in ["absent.py", "handout/task.pdf", "problems"] {
        assert_mentions(
            course
                .grader(&["similarity", "--starter", starter], 2)
                .stderr,
            &[starter],
        );
    }
}

#[test]
fn the_page_shows_both_sides_as_text() {
    let course = small_class();
    course.submit(
        "<img src=x>.py",
        format!("# </li><script>alert(1)</script>\n{ORIGINAL}"),
    );
    course.grader(&["similarity", "-o", "pairs.html"], 0);
    let page = course.read("pairs.html");
    assert_mentions(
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

/// Thirty lines that everyone has, and thirty drawn from the same few kinds of statement.
fn drawn_program(seed: u64, prefix: &str) -> String {
    let mut state = seed;
    let mut pick = |choices: &'static str| {
        state = state
            .wrapping_mul(6_364_136_223_846_793_005)
            .wrapping_add(1_442_695_040_888_963_407);
        let choices: Vec<_> = choices.split('|').collect();
        choices[(state >> 33) as usize % choices.len()]
    };
    let statements = "V = V O V[V]|for V in range(V O N): V O= V|if V O N > V: V.append(V)|V[V O N] = max(V, V O V)|\
                      while V < V: V O= N|print(V O V[N])|V, V = V O V, V[V][V]|V = [V O N for V in V]";
    let mut program = ORIGINAL.to_owned();
    for _ in 0..30 {
        for letter in pick(statements).chars() {
            match letter {
                'V' => program.extend([prefix, pick("a|b|c|d|e|f")]),
                'O' => program.push_str(pick("+|-|*|%|^")),
                'N' => program.push_str(pick("0|1|2|3|10")),
                _ => program.push(letter),
            }
        }
        program.push('\n');
    }
    program
}

#[test]
fn ten_copies_lead_a_class_of_a_thousand() {
    let course = Course::new("");
    for student in 0..1000 {
        let program = if student < 990 {
            drawn_program(student, "x")
        } else {
            drawn_program(student - 990, "y")
        };
        course.submit(&format!("s{student}.py"), program);
    }
    let start = Instant::now();
    let document = course.document(&["similarity"], 0);
    println!("1,000 submissions in {:.2?}", start.elapsed());
    let first = &students(&document)[..10];
    assert!(
        (0..10).all(|at| first.contains(&json!([format!("s{at}"), format!("s{}", at + 990)]))),
        "{first:?}"
    );
    assert!(
        document["pairs"][10]["similarity"].as_f64() < Some(0.6),
        "{}",
        document["pairs"][10]["similarity"]
    );
}
