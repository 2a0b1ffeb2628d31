//! Recognises a project by its build file or its folders, and finds what belongs to it.

use super::file::{FileKind, FileRef};
use super::file_name::has_extension;
use super::upload::UploadRole;
use crate::text::is_one_of;

/// For each language id, the build files whose tools take every source in the project.
const MANIFESTS: [(&str, &str); 5] = [
    ("rust", "Cargo.toml"),
    ("go", "go.mod"),
    ("java", "pom.xml build.gradle build.gradle.kts"),
    ("kotlin", "pom.xml build.gradle build.gradle.kts"),
    ("javascript", "package.json"),
];
/// Build files that list their own sources. They only show where a project begins.
const OTHER_BUILD_FILES: &str = "Makefile CMakeLists.txt pyproject.toml build.xml";

pub fn marks_project_root(file: FileRef) -> bool {
    let mut manifests = MANIFESTS.iter();
    manifests.any(|(_, names)| is_one_of(&file.name, names))
        || is_one_of(&file.name, OTHER_BUILD_FILES)
        || has_extension(&file.name, "csproj sln lock")
}

/// How many of the folders of `entry` lead to its project: the nearest folder that holds a build
/// file, or `src`. With neither, the project is the file's own folder.
pub fn root_depth(entry: FileRef, pool: &[FileRef]) -> usize {
    let above_src = entry.folders.iter().rposition(|name| name == "src");
    let with_build_file = nearest_holding(entry, pool, marks_project_root);
    let nearest = with_build_file.max(above_src);
    nearest.unwrap_or(entry.folders.len())
}

/// The files that are built with `entry` because they are in its project, whether or not it is
/// seen to need them. There are none unless the project has a manifest, or `src/` and `include/`.
pub fn members<'a>(entry: FileRef<'a>, pool: &[FileRef<'a>]) -> Vec<FileRef<'a>> {
    let (Some(language), Some(depth)) = (entry.language(), whole_project_depth(entry, pool)) else {
        return Vec::new();
    };
    let mut files = pool.to_vec();
    files.retain(|file| {
        let is_inside = file.shared_depth(entry) >= depth && file.role != UploadRole::Sibling;
        is_inside
            && match file.kind {
                FileKind::Source(own) => own.id == language.id && !is_in_test_folder(file),
                FileKind::Companion | FileKind::Other => true,
                _ => false,
            }
    });
    let is_other_program = |file: FileRef<'a>| {
        let is_for_other_problem = file
            .problem()
            .is_some_and(|own| Some(own) != entry.problem());
        file.id != entry.id && file.is_source() && (file.has_entry_point() || is_for_other_problem)
    };
    // Where several programs share a project, one's sources could break the build of another.
    if language.is_compiled_together() && files.iter().any(|file| is_other_program(file)) {
        files.retain(|file| {
            let is_package = language.finds_other_folders && file.folders != entry.folders;
            !file.is_source() || (is_package && !file.has_entry_point())
        });
    }
    files
}

fn whole_project_depth<'a>(entry: FileRef<'a>, pool: &[FileRef<'a>]) -> Option<usize> {
    let language = entry.language()?;
    if let Some((_, names)) = MANIFESTS.iter().find(|(id, _)| *id == language.id) {
        return nearest_holding(entry, pool, |file| is_one_of(&file.name, names));
    }
    if language.id == "csharp" {
        return nearest_holding(entry, pool, |file| has_extension(&file.name, "csproj"));
    }
    let depth = entry.folders.iter().rposition(|name| name == "src")?;
    let is_in_include = |file: &FileRef<'a>| {
        let folder = file.folders.get(depth);
        file.shared_depth(entry) == depth && folder.is_some_and(|name| name == "include")
    };
    pool.iter().any(is_in_include).then_some(depth)
}

/// The depth of the nearest folder around `entry` that directly holds a wanted file.
fn nearest_holding(
    entry: FileRef,
    pool: &[FileRef],
    is_wanted: impl Fn(FileRef) -> bool,
) -> Option<usize> {
    let above = pool
        .iter()
        .filter(|file| entry.folders.starts_with(&file.folders));
    let wanted = above.filter(|file| file.role != UploadRole::Sibling && is_wanted(file));
    wanted.map(|file| file.folders.len()).max()
}

/// Whether the file is where build tools keep tests and examples.
pub fn is_in_test_folder(file: FileRef) -> bool {
    let is_test_folder = |name: &String| is_one_of(name, "test tests examples benches");
    file.folders.last().is_some_and(is_test_folder)
        || file.folders.windows(2).any(|pair| pair == ["src", "test"])
}

/// The only one of `starts` that a build file of its project gives as a program.
pub fn declared_start<'a>(starts: &[FileRef<'a>], pool: &[FileRef<'a>]) -> Option<FileRef<'a>> {
    let mut declared = Vec::new();
    for build_file in pool.iter().filter(|file| marks_project_root(file)) {
        let text = build_file.text();
        let inside = starts
            .iter()
            .filter(|start| start.folders.starts_with(&build_file.folders));
        declared.extend(inside.filter(|start| declares(&build_file.name, &text, start)));
    }
    let first = *declared.first()?;
    declared
        .iter()
        .all(|&start| start == first)
        .then_some(first)
}

fn declares(build_file: &str, text: &str, start: FileRef) -> bool {
    let (keys, name): (&[&str], &str) = match build_file {
        "pom.xml" | "build.gradle" | "build.gradle.kts" => (&["mainClass"], start.stem()),
        "package.json" => (&["\"main\"", "\"start\""], &start.name),
        // A list of sources often runs over several lines, so every line counts.
        "CMakeLists.txt" => (&[""], &start.name),
        _ => return false,
    };
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_';
    let lines = text
        .lines()
        .filter(|line| !line.trim_start().starts_with(['#', '/']));
    let mut settings = lines.filter(|line| keys.iter().any(|key| line.contains(key)));
    settings.any(|line| {
        line.match_indices(name).any(|(at, _)| {
            !line[..at].ends_with(is_in_word) && !line[at + name.len()..].starts_with(is_in_word)
        })
    })
}
