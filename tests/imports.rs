//! Imports go one way, down the rows of modules in `src/main.rs`, and only `cli` prints.

use std::collections::HashMap;
use std::fs;
use std::path::Path;

use regex_lite::Regex;
use walkdir::WalkDir;

/// Each file's path, its top module, and its code without the tests.
fn sources() -> Vec<(String, String, String)> {
    let root = Path::new(env!("CARGO_MANIFEST_DIR")).join("src");
    let paths = WalkDir::new(&root)
        .into_iter()
        .map(|entry| entry.unwrap().into_path());
    let named = paths.map(|path| path.strip_prefix(&root).unwrap().display().to_string());
    let is_product = |name: &String| {
        name.ends_with(".rs")
            && !["main.rs", "tests", "templates"]
                .iter()
                .any(|part| name.contains(part))
    };
    let read = |name: String| {
        let text = fs::read_to_string(root.join(&name)).unwrap();
        let code = text
            .split("#[cfg(test)]\nmod tests {")
            .next()
            .unwrap()
            .into();
        (
            name.clone(),
            name.split(['/', '.']).next().unwrap().into(),
            code,
        )
    };
    named.filter(is_product).map(read).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_below_its_own() {
    let rows = include_str!("../src/main.rs").split("\n\n").enumerate();
    let declared = rows.flat_map(|(row, lines)| {
        lines
            .lines()
            .filter_map(move |line| Some((line.strip_prefix("mod ")?.strip_suffix(';')?, row)))
    });
    let row_of: HashMap<_, _> = declared.collect();
    let import = Regex::new(r"crate::(\w+|\{)").unwrap();
    let mut count = 0;
    for (name, module, code) in sources() {
        for found in import
            .captures_iter(&code)
            .filter(|found| found[1] != module)
        {
            let row = row_of
                .get(&found[1])
                .unwrap_or_else(|| panic!("{name}: import each module on a line of its own"));
            assert!(
                *row > row_of[module.as_str()],
                "{name} imports {}",
                &found[1]
            );
            count += 1;
        }
    }
    assert!(count > 100, "only {count} imports were found");
}

#[test]
fn only_the_command_line_prints() {
    let printing = Regex::new(r"\b(e?print(ln)?|dbg)!").unwrap();
    for (name, _, code) in sources()
        .into_iter()
        .filter(|(_, module, _)| module != "cli")
    {
        assert!(!printing.is_match(&code), "{name} prints");
    }
}
