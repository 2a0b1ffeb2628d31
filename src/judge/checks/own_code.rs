//! Finds the code that a student wrote and that their program consists of. A draft or a test that
//! lies beside it is no part of it.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::subject::Subject;
use crate::build::BuildPlan;
use crate::language::Language;
use crate::model::SourceFile;
use crate::submission::is_build_script;
use crate::syntax::{Names, Outline};
use crate::text::{decode, is_one_of};

pub struct CodeFile<'a> {
    pub name: PathBuf,
    pub text: String,
    pub language: &'a Language,
    /// The program is seen to be built from it.
    pub is_used: bool,
}

/// Every source and header of the student's.
pub fn own_code<'a>(subject: &Subject<'_>, plan: &'a BuildPlan) -> Result<Vec<CodeFile<'a>>> {
    let languages = &plan.toolchain.languages;
    let language = &plan.toolchain.language;
    let mut units = Vec::from_iter(plan.compile_units());
    // A script or a class is a part of the program only if another part names it.
    if !language.is_compiled_together() || language.has_main_class() {
        units.truncate(1);
    }
    let build_text = build_text(subject, plan)?;
    let mut files = Vec::new();
    for SourceFile { name, data } in plan.sources() {
        let is_source = languages.of_file(&name).is_some();
        let is_unit = units.contains(&name);
        if is_source || is_unit || languages.is_header(&name) {
            let is_built = units.is_empty() && is_source && may_be_built(&name, &build_text);
            files.push(CodeFile {
                text: decode(&data.read()?),
                language: languages.for_reading(&name),
                is_used: is_unit || is_built,
                name,
            });
        }
    }
    let mut waiting = Vec::from_iter((0..files.len()).filter(|&index| files[index].is_used));
    while let Some(user) = waiting.pop() {
        let outline = Outline::new(files[user].text.clone(), files[user].language);
        for (index, file) in files
            .iter_mut()
            .enumerate()
            .filter(|(_, file)| !file.is_used)
        {
            let stem = file.name.with_extension("");
            let is_package =
                stem.ends_with("__init__") || stem.ends_with("mod") || stem.ends_with("index");
            let parts = if is_package || file.language.finds_other_folders {
                2
            } else {
                1
            };
            let mut names = stem
                .iter()
                .rev()
                .take(parts)
                .map(|part| part.to_string_lossy());
            let is_named_class = || {
                let defined = Names::new(&file.text, &file.language.lexical).defined;
                defined
                    .iter()
                    .any(|name| name != "main" && outline.names().used.contains(name))
            };
            if names.any(|name| outline.imports(&name))
                || (language.has_main_class() && is_named_class())
            {
                file.is_used = true;
                waiting.push(index);
            }
        }
    }
    let own = subject.own_files(plan);
    files.retain(|file| own.iter().any(|other| other.name == file.name));
    Ok(files)
}

/// The student's and the teacher's build files, and the teacher's commands.
pub fn build_text(subject: &Subject<'_>, plan: &BuildPlan) -> Result<String> {
    let Some(commands) = &subject.data.problem.building.project else {
        return Ok(String::new());
    };
    let mut texts = Vec::from_iter(commands.build.iter().chain(&commands.run).cloned());
    for file in plan.sources().filter(|file| is_build_script(&file.name)) {
        texts.push(decode(&file.data.read()?));
    }
    Ok(texts.join("\n"))
}

/// Whether a project's source is no test, and its build files name it or may take every source.
fn may_be_built(name: &Path, build_text: &str) -> bool {
    let stem = name.file_stem().unwrap_or_default().to_string_lossy();
    let is_test = name
        .iter()
        .any(|part| is_one_of(&part.to_string_lossy(), "test tests"))
        || stem.starts_with("test_")
        || stem.ends_with("_test");
    let is_listed_only = name
        .extension()
        .is_some_and(|own| is_one_of(&own.to_string_lossy(), "c cc cpp cxx"))
        && !["*", "aux_source_directory"]
            .iter()
            .any(|own| build_text.contains(own));
    !is_test && (!is_listed_only || build_text.contains(&*stem))
}
