//! The page at work in headless Chromium.

use std::io::{ErrorKind, Write};
use std::process::Command;

use crate::report::Format;
use crate::report::fixtures::{class, document, graded, render};
use crate::results::SourceText;
use crate::results::Verdict::{Ac, Tle, Wa};

#[test]
fn it_needs_no_network() {
    let page = render(Format::Html, &class());
    assert!(
        ["http:", "https:", "src=", "href=", "url(", "@import"]
            .iter()
            .all(|link| !page.contains(link))
    );
    assert!(page.contains("default-src 'none'"));
}

#[test]
fn a_class_can_be_searched_sorted_and_opened_by_keyboard() {
    let mut class =
        document((0..1000).map(|number| graded(&format!("s{number}"), "sum", &[Ac, Ac])));
    class.results.extend([
        graded("Zoë", "sum", &[Ac, Wa]),
        graded("slow", "sum", &[Tle, Tle]),
    ]);
    class.results[1000].sources.push(SourceText {
        name: "sum.c".into(),
        text: "</script><!--<img src=x>".into(),
    });
    let folder = tempfile::tempdir().unwrap();
    let page = folder.path().join("report.html");
    let walk = format!("<script>{}</script>", include_str!("walk.js"));
    std::fs::write(&page, render(Format::Html, &class) + &walk).unwrap();

    let mut chromium = Command::new("chromium");
    chromium.args([
        "--headless",
        "--disable-gpu",
        "--disable-quic",
        "--no-first-run",
        "--dump-dom",
    ]);
    chromium.args([
        "--disable-background-networking",
        "--disable-component-update",
        "--disable-sync",
    ]);
    // Chromium refuses to start as root with its own sandbox.
    chromium.args(
        rustix::process::geteuid()
            .is_root()
            .then_some("--no-sandbox"),
    );
    let output = match chromium
        .arg(format!(
            "--user-data-dir={}/profile",
            folder.path().display()
        ))
        .arg(page)
        .output()
    {
        Err(error) if error.kind() == ErrorKind::NotFound && std::env::var_os("CI").is_none() => {
            // Written directly, since the test harness captures what `eprintln!` prints.
            return writeln!(
                std::io::stderr(),
                "skipped: the HTML report's test needs chromium"
            )
            .unwrap();
        }
        output => output.expect("chromium is installed"),
    };
    let dom = String::from_utf8_lossy(&output.stdout);
    let title = dom
        .split_once("<title>")
        .and_then(|(_, rest)| rest.split_once("</title>"))
        .map(|(title, _)| title);
    let expected = "some rows wait: true; focus: search; search: Zoë; verdict: slow; lowest: slow,Zoë; \
                    opened: true Zoë · sum; diff: 7,8; source is text: true; focus returns: WA; \
                    theme changes: true; plots: 3";
    assert_eq!(
        title,
        Some(expected),
        "{}",
        String::from_utf8_lossy(&output.stderr)
    );
}
