//! Tells a testlib checker which testset and group a test is in, as Polygon does.

use super::programs::source_text;
use crate::model::SourceFile;
use crate::problem::{Protocol, SetterProgram, Task};

/// The arguments that name a testset and a group.
pub fn group_args(testset: &str, group: Option<&str>) -> Vec<String> {
    let group = group.into_iter().flat_map(|name| ["--group", name]);
    let words = ["--testset", testset].into_iter().chain(group);
    words.map(Into::into).collect()
}

/// Whether the task's checkers take [`group_args`]. An older `testlib.h` would take them for the
/// name of a report file, and a checker without it may count its arguments.
pub fn checkers_take_group(task: &Task) -> bool {
    let reads_group = |file: &SourceFile| {
        let text = source_text(file);
        match file.name.ends_with("testlib.h") {
            true => text.contains("checker.setGroup"),
            false => text.contains("--group") || text.contains("--testset"),
        }
    };
    let takes_group = |checker: &SetterProgram| {
        checker.protocol == Protocol::Testlib && checker.source.files.iter().any(reads_group)
    };
    !task.checkers().is_empty() && task.checkers().iter().all(takes_group)
}
