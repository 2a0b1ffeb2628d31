//! Warns of a report's file whose name promises something that the report is not.

use std::path::Path;

use clap::ValueEnum;

use super::{console, windows_path};
use crate::report::ReportFormat;
use crate::text::is_one_of;

/// Call it before the report is written.
pub fn warn_if_misleading(file: &Path) {
    if let Some(warning) = warning(file) {
        console::warn(&warning);
    }
}

fn warning(file: &Path) -> Option<String> {
    let name = file.to_string_lossy();
    if let Some((format, rest)) = name.split_once('=')
        && let Ok(ReportFormat { name: format, .. }) = ReportFormat::from_str(format, true)
    {
        return Some(format!(
            "-o takes only a file's name, so the report goes to a file named `{name}`; to choose \
             the format, write `--format {format} -o {rest}`"
        ));
    }
    let extension = file.extension().unwrap_or_default().to_string_lossy();
    let remedy = if is_one_of(&extension, "xlsx xls ods numbers") {
        "`grader run -o FILE.csv` writes a file that a spreadsheet program opens"
    } else if is_one_of(&extension, "pdf docx doc odt") {
        "`grader run -o FILE.html` writes a page that a browser can print"
    } else {
        return windows_path::advice(&name);
    };
    Some(format!(
        "the grader cannot write the .{extension} format, so {name} holds only text; {remedy}"
    ))
}
