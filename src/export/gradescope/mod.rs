//! Packs a workspace's problems, the grader and two scripts as a Gradescope autograder.

mod stage;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, BufWriter, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipWriter};

use crate::course::Course;
use crate::files::write_atomically;
use crate::language::Language;
use crate::model::Data;
use crate::problem::Problem;

const USUAL_LANGUAGES: [&str; 4] = ["c", "cpp", "python", "java"];

pub struct Request<'a> {
    pub zip: &'a Path,
    pub binary: &'a Path,
    /// The ids of those that students may use; empty for the usual ones.
    pub languages: &'a [String],
    /// Further packages for `apt-get`.
    pub packages: &'a [String],
    pub sandbox: bool,
}

pub struct Packed {
    pub packages: BTreeSet<String>,
    pub warnings: Vec<String>,
}

pub fn pack(course: &Course, request: &Request<'_>) -> Result<Packed> {
    let is_program = Data::File(request.binary.into()).head(4)? == b"\x7fELF";
    ensure!(
        is_program,
        "{} is not a Linux program; give a build of the grader",
        request.binary.display()
    );
    let packed = needs(course, request)?;
    let staged = course.scratch.fresh_folder("autograder")?;
    stage::copy(course, &staged.join("workspace"), request.zip)?;

    let draft = course.scratch.fresh_path("zip");
    let mut zip = ZipWriter::new(BufWriter::new(File::create(&draft)?));
    let executable = SimpleFileOptions::default().unix_permissions(0o755);
    let packages = shlex::try_join(packed.packages.iter().map(String::as_str))?;
    let flags = if request.sandbox { "" } else { " --no-sandbox" };
    for (name, script) in [
        ("setup.sh", include_str!("setup.sh")),
        ("run_autograder", include_str!("run_autograder")),
    ] {
        zip.start_file(name, executable)?;
        zip.write_all(
            script
                .replace(" @FLAGS@", flags)
                .replace("@PACKAGES@", &packages)
                .as_bytes(),
        )?;
    }
    zip.start_file(
        "grader",
        executable.compression_method(CompressionMethod::Stored),
    )?;
    io::copy(&mut File::open(request.binary)?, &mut zip)?;
    add_folder(&mut zip, &staged)?;
    zip.finish()?.flush()?;
    write_atomically(request.zip, |out| {
        io::copy(&mut File::open(&draft)?, out).map(drop)
    })?;
    Ok(packed)
}

fn add_folder(zip: &mut ZipWriter<BufWriter<File>>, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let entry = entry?;
        let (name, metadata) = (
            entry.path().strip_prefix(folder)?,
            fs::metadata(entry.path())?,
        );
        let name = name
            .to_str()
            .with_context(|| format!("the name {} is not UTF-8; rename it", name.display()))?;
        let mode = if metadata.permissions().mode() & 0o100 == 0 {
            0o644
        } else {
            0o755
        };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        if metadata.is_dir() {
            zip.add_directory(name, options)?;
        } else {
            zip.start_file(name, options.large_file(metadata.len() > i32::MAX as u64))?;
            io::copy(&mut File::open(entry.path())?, zip)?;
        }
    }
    Ok(())
}

/// The students' languages, those that `grader.toml` sets up, and those of the setter's own programs.
fn needs(course: &Course, request: &Request<'_>) -> Result<Packed> {
    let usual = USUAL_LANGUAGES
        .into_iter()
        .filter(|_| request.languages.is_empty());
    let named = usual.chain(
        request
            .languages
            .iter()
            .chain(course.workspace.languages.keys())
            .map(String::as_str),
    );
    let by_id = |id: &str| {
        let known = || {
            course
                .languages
                .all()
                .iter()
                .map(|language| &*language.id)
                .collect::<Vec<_>>()
                .join(", ")
        };
        let found = course
            .languages
            .all()
            .iter()
            .find(|language| language.id.eq_ignore_ascii_case(id));
        found.with_context(|| format!("there is no language `{id}`; there are: {}", known()))
    };
    let mut languages = named.map(by_id).collect::<Result<Vec<_>>>()?;
    let files = course.catalog.problems.iter().flat_map(setters_files);
    languages.extend(files.filter_map(|name| course.languages.of_file(name)));
    let mut packages: BTreeSet<String> = request.packages.iter().cloned().collect();
    packages.extend(languages.into_iter().filter_map(package).map(String::from));

    let changed = course
        .workspace
        .languages
        .iter()
        .filter(|(_, it)| it.compile.is_some() || it.run.is_some());
    let changed = changed.filter(|_| request.packages.is_empty());
    let advice = |(id, _)| {
        format!(
            "[languages.{id}] has its own commands; name any package that they need with --package"
        )
    };
    let mut warnings: Vec<_> = course
        .warnings()
        .into_iter()
        .chain(changed.map(advice))
        .collect();
    if course.catalog.problems.iter().any(|it| {
        it.package
            .folder
            .canonicalize()
            .is_ok_and(|it| it == course.workspace.root)
    }) {
        warnings.push(
            "the workspace is itself the problem, so any roster or report in it is packed too"
                .into(),
        );
    }
    if course.workspace.classroom.penalty_percent(None) > 0.0 {
        warnings.push("the autograder applies no late penalty; set that up in Gradescope".into());
    }
    Ok(Packed { packages, warnings })
}

fn setters_files(problem: &Problem) -> impl Iterator<Item = &Path> {
    let jury = problem
        .rules
        .task
        .programs()
        .chain(&problem.authoring.validators)
        .map(|jury| &jury.source);
    let generators = problem
        .tests
        .iter()
        .filter_map(|test| Some(&*test.generator.as_ref()?.source));
    let solutions = problem
        .authoring
        .solutions
        .iter()
        .map(|solution| &solution.source);
    let sources = jury
        .chain(generators)
        .chain(solutions)
        .chain(&problem.reference);
    sources
        .flat_map(|source| &source.files)
        .map(|file| file.name.as_path())
}

/// The name in the advice on how to install it. Ubuntu's names are Debian's.
fn package(language: &Language) -> Option<&str> {
    language
        .install
        .as_deref()?
        .split_once("Debian: ")?
        .1
        .strip_suffix(')')
}

#[cfg(test)]
mod tests {
    #[test]
    fn every_language_that_must_be_installed_names_one_package() {
        let languages = crate::language::Languages::new(&Default::default()).unwrap();
        for language in languages
            .all()
            .iter()
            .filter(|language| language.install.is_some())
        {
            assert!(
                super::package(language).is_some_and(|name| !name.contains(' ')),
                "{}",
                language.id
            );
        }
    }
}
