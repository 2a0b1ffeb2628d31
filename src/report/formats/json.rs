//! The `json` format: the whole results document, which `grader report` can read again.

use std::collections::BTreeMap;
use std::io::Write;

use anyhow::Result;

use crate::report::changes::ScoreChange;
use crate::report::format::ReportFormat;
use crate::report::json_writer::write_json;
use crate::report::options::RenderOptions;

pub const FORMAT: ReportFormat = ReportFormat {
    extensions: &["json"],
    write_changes: Some(write_changes),
    keeps_everything: true,
    ..ReportFormat::new(
        "json",
        "Everything; `grader report` turns it into any other format",
        |document, _, out| Ok(write_json(document, out)?),
    )
};

fn write_changes(changes: &[ScoreChange], _: &RenderOptions, out: &mut dyn Write) -> Result<()> {
    Ok(write_json(&BTreeMap::from([("changes", changes)]), out)?)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::report::fixtures::{class_with_special_characters, render};
    use crate::results::Document;

    #[test]
    fn a_document_reads_back_the_same() {
        let document = class_with_special_characters();
        let text = render(FORMAT, &document);
        assert_eq!(serde_json::from_str::<Document>(&text).unwrap(), document);
    }
}
