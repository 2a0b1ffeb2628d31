//! Holds the source to the rules of `docs/architecture.md`: imports go down the layers of
//! `src/main.rs`, no files import each other, and only `cli` prints.

mod graph;

use std::collections::{BTreeMap, BTreeSet};
use std::fs;

use graph::{Crate, ModulePath};

/// The layer of each top-level module: the number of its paragraph in `src/main.rs`.
fn layers() -> BTreeMap<String, usize> {
    let main = fs::read_to_string("src/main.rs").unwrap();
    let mut layers = BTreeMap::new();
    for (layer, paragraph) in main.split("\n\n").enumerate() {
        for line in paragraph.lines() {
            if let Some(name) = line.strip_prefix("mod ") {
                layers.insert(name.trim_end_matches(';').to_owned(), layer);
            }
        }
    }
    layers
}

/// Pairs of a file and a file of another top-level module that it imports from.
fn imports_between_modules(source: &Crate) -> Vec<(ModulePath, ModulePath)> {
    let mut pairs = Vec::new();
    for (from, targets) in source.imports() {
        for to in targets {
            if !from.is_empty() && from.first() != to.first() {
                pairs.push((from.clone(), to));
            }
        }
    }
    assert!(pairs.len() > 300, "only {} imports were found", pairs.len());
    pairs
}

#[track_caller]
fn assert_none(faults: impl IntoIterator<Item = String>) {
    let faults = Vec::from_iter(faults);
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

#[test]
fn a_module_imports_only_from_the_layers_below_its_own() {
    let layers = layers();
    let upward = imports_between_modules(&Crate::read("src"))
        .into_iter()
        .filter(|(from, to)| to.is_empty() || layers[&to[0]] <= layers[&from[0]]);
    assert_none(upward.map(|(from, to)| format!("{} imports {}", from.join("/"), to.join("/"))));
}

#[test]
fn reports_import_only_results_and_text() {
    let forbidden = imports_between_modules(&Crate::read("src"))
        .into_iter()
        .filter(|(from, to)| from[0] == "report" && !["results", "text"].contains(&&*to[0]));
    assert_none(forbidden.map(|(from, to)| format!("{} imports {}", from.join("/"), to.join("/"))));
}

#[test]
fn no_files_import_each_other() {
    assert_none(cycles(&Crate::read("src")));
}

/// A method that is defined away from its type is a dependency that no import shows.
#[test]
fn the_methods_of_a_type_are_in_the_file_that_defines_it() {
    let source = Crate::read("src");
    assert_none(source.modules.iter().flat_map(|(path, module)| {
        let foreign = module.implemented.difference(&module.defined);
        foreign.map(move |name| format!("{} has methods of {name}", path.join("/")))
    }));
}

#[test]
fn only_the_command_line_prints() {
    let printing = ["print", "println", "eprint", "eprintln", "dbg"];
    let source = Crate::read("src");
    let printers = source.modules.iter().filter(|(path, module)| {
        let prints = printing.iter().any(|name| module.macros.contains(*name));
        prints && path.first().is_none_or(|top| top != "cli")
    });
    assert_none(printers.map(|(path, _)| format!("{} prints", path.join("/"))));
}

#[test]
fn a_cycle_is_found_through_re_exports_parents_and_macros() {
    let folder = tempfile::tempdir().unwrap();
    fs::create_dir(folder.path().join("a")).unwrap();
    for (name, code) in [
        ("main.rs", "mod a;"),
        (
            "a/mod.rs",
            "mod b; mod c; mod d; pub use b::*; pub struct A(c::C); pub use d::D;",
        ),
        ("a/b.rs", "use super::{A as Renamed, D}; pub struct B;"),
        (
            "a/c.rs",
            "use crate::a; pub struct C; fn f() { vec![a::B]; }",
        ),
        (
            "a/d.rs",
            "pub struct D; #[cfg(test)] mod tests { use super::super::A; }",
        ),
    ] {
        fs::write(folder.path().join(name), code).unwrap();
    }
    let source = Crate::read(folder.path());
    assert_eq!(cycles(&source), ["a -> a/c; a/b -> a; a/c -> a/b"]);
}

/// Each group of files that can all reach each other, with the imports among them.
fn cycles(source: &Crate) -> Vec<String> {
    let imports = source.imports();
    let reachable_from = |start: &ModulePath| {
        let mut reached = BTreeSet::new();
        let mut pending = Vec::from_iter(&imports[start]);
        while let Some(next) = pending.pop() {
            if reached.insert(next.clone()) {
                pending.extend(&imports[next]);
            }
        }
        (start.clone(), reached)
    };
    let reachable: BTreeMap<_, _> = imports.keys().map(reachable_from).collect();
    let mut cycles = BTreeSet::new();
    for (start, reached) in &reachable {
        let leads_back = |other: &&ModulePath| reachable[*other].contains(start);
        let members: BTreeSet<_> = reached.iter().filter(leads_back).cloned().collect();
        let describe = |member: &ModulePath| {
            let targets = imports[member].intersection(&members);
            let targets: Vec<_> = targets.map(|target| target.join("/")).collect();
            format!("{} -> {}", member.join("/"), targets.join(", "))
        };
        if !members.is_empty() {
            cycles.insert(members.iter().map(describe).collect::<Vec<_>>().join("; "));
        }
    }
    cycles.into_iter().collect()
}
