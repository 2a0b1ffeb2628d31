//! Finds the code that a student wrote and that their program consists of. A draft or a test that
//! lies beside it is no part of it.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::subject::Subject;
use crate::build::BuildPlan;
use crate::language::Language;
use crate::submission::{Code, Reach, is_build_script, mark_needed};
use crate::syntax::file_words;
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
    let own = subject.own_files(plan);
    let is_own = |name: &Path| own.iter().any(|other| other.name == name);
    let units = Vec::from_iter(plan.compile_units());
    let (mut files, mut parsed) = (Vec::new(), Vec::new());
    for mut file in plan.sources() {
        let name = file.name.clone();
        // A script that is the whole program may have no extension.
        if units.contains(&name) && languages.of_file(&name).is_none() {
            file.name.add_extension(
                plan.toolchain
                    .language
                    .extensions
                    .first()
                    .map_or("h", String::as_str),
            );
        }
        if let Some(code) = Code::of(&file, languages) {
            parsed.push(code);
            files.push(CodeFile {
                text: decode(&file.data.read()?),
                language: languages.for_reading(&name),
                is_used: false,
                name,
            });
        }
    }
    let starts = starting_files(
        subject,
        plan,
        &Vec::from_iter(files.iter().map(|file| &*file.name)),
    )?;
    for (code, file) in parsed.iter_mut().zip(&files) {
        code.is_needed = starts.contains(&file.name) || !is_own(&file.name);
        code.reach = if code.language.has_main_class() {
            Reach::Name
        } else {
            Reach::Import
        };
    }
    mark_needed(&mut parsed, &HashSet::new());
    for (file, code) in files.iter_mut().zip(parsed) {
        file.is_used = code.is_needed;
    }
    files.retain(|file| is_own(&file.name));
    Ok(files)
}

/// Those of `names` that are a part of the program even if no other source names them.
fn starting_files(
    subject: &Subject<'_>,
    plan: &BuildPlan,
    names: &[&Path],
) -> Result<Vec<PathBuf>> {
    let (problem, language) = (subject.data.problem, &plan.toolchain.language);
    // A script or a class is a part of the program only if another part names it.
    let loads_on_demand = !language.is_compiled_together() || language.has_main_class();
    let select = |is_selected: &dyn Fn(&Path) -> bool| {
        Vec::from_iter(
            names
                .iter()
                .filter(|name| is_selected(name))
                .map(|name| name.to_path_buf()),
        )
    };
    let units =
        Vec::from_iter(
            plan.compile_units()
                .take(if loads_on_demand { 1 } else { usize::MAX }),
        );
    if !units.is_empty() {
        return Ok(units);
    }
    // The code for unit tests has lost its drafts already.
    if problem.solution_rules().library.is_some() {
        return Ok(select(&|_| true));
    }
    let build_text = build_text(subject, plan)?;
    let commands = problem
        .tests
        .iter()
        .filter_map(|test| test.command.as_deref());
    let words = commands.chain([&*build_text]).flat_map(file_words);
    let words: HashSet<&str> = words.flat_map(|word| word.split(['/', '.'])).collect();
    let named = select(&|name| {
        let stem = name.file_stem().unwrap_or_default().to_string_lossy();
        words.contains(&*stem) || stem == "__main__"
    });
    if loads_on_demand && language.manifest.is_none() && !named.is_empty() {
        return Ok(named);
    }
    Ok(select(&|name| {
        plan.toolchain.languages.of_file(name).is_some() && may_be_built(name, &build_text)
    }))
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
