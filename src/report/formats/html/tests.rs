//! Tests of the HTML page, including one that uses it in headless Chromium.

use std::io::{self, ErrorKind, Write};
use std::process::{Command, Output};

use crate::report::fixtures::{class, document, graded, render};
use crate::report::formats::html::FORMAT;
use crate::results::Verdict::{Ac, Tle, Wa};
use crate::results::{SourceText, refresh_consensus_warnings};

#[test]
fn the_page_needs_no_network() {
    let page = render(FORMAT, &class());
    for link in ["http:", "https:", "src=", "href=", "url(", "@import"] {
        assert!(!page.contains(link), "{link}");
    }
    assert!(page.contains("default-src 'none'"));
}

#[test]
fn a_consensus_warning_is_shown_once_and_only_while_it_holds() {
    let mut class = document(["a", "b", "c"].map(|student| graded(student, "sum", &[Wa])));
    refresh_consensus_warnings(&mut class);
    assert_eq!(render(FORMAT, &class).matches("3 of 3 agree").count(), 1);
    class.results.pop();
    assert!(!render(FORMAT, &class).contains("3 of 3 agree"));
}

/// Opens the page, runs its scripts, and prints the resulting DOM.
fn run_chromium(page: &str) -> io::Result<Output> {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("report.html");
    std::fs::write(&file, page).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--dump-dom",
        "--no-first-run",
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-gpu",
        "--disable-quic",
        "--disable-sync",
    ]);
    // Chromium refuses to start as root with its own sandbox.
    if rustix::process::geteuid().is_root() {
        chromium.arg("--no-sandbox");
    }
    let profile = folder.path().join("profile");
    chromium.arg(format!("--user-data-dir={}", profile.display()));
    chromium.arg(file).output()
}

#[test]
fn a_class_can_be_searched_sorted_and_opened_by_keyboard() {
    let accepted = |number| graded(&format!("s{number}"), "sum", &[Ac, Ac]);
    let mut class = document((0..1000).map(accepted));
    let mut wrong = graded("Zoë", "sum", &[Ac, Wa]);
    wrong.sources.push(SourceText {
        name: "sum.c".into(),
        text: "</script><!--<img src=x>".into(),
    });
    class.results.push(wrong);
    class.results.push(graded("slow", "sum", &[Tle, Tle]));
    let script = format!("<script>{}</script>", include_str!("browser_test.js"));

    let output = match run_chromium(&(render(FORMAT, &class) + &script)) {
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var_os("CI").is_none() => {
            // This is written directly, since the test harness captures what `eprintln!` prints.
            writeln!(
                io::stderr(),
                "skipped: the HTML report's test needs chromium"
            )
            .unwrap();
            return;
        }
        output => output.expect("chromium is installed"),
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"))
        .map(|(title, _)| title);
    let expected = "some rows wait: true; focus: search; search: Zoë; verdict: slow; \
                    lowest: slow,Zoë; opened: true Zoë · sum; diff: 7,8; source is text: true; \
                    focus returns: WA; theme changes: true; plots: 3";
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(title, Some(expected), "{stderr}");
}
