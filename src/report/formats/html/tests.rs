//! Tests of the HTML page. Those in a browser are in `tests/browser`.

use crate::report::fixtures::{class, document, graded, render};
use crate::report::formats::html::FORMAT;
use crate::results::Verdict::Wa;
use crate::results::refresh_consensus_warnings;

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
