//! Makes a Gradescope autograder: a zip of the problems, the grader, and two scripts. Gradescope
//! runs `setup.sh` once to build an image, and `run_autograder` for each upload.

mod packages;
mod python_libraries;
mod workspace_copy;

use std::collections::BTreeSet;
use std::fs::{self, File};
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::write::SimpleFileOptions;
use zip::{CompressionMethod, ZipArchive};

use super::bundle::{Zip, write_zip};
use crate::course::{Course, Inputs};
use crate::model::Data;
use crate::problem::Problem;
use packages::required_packages;
use workspace_copy::copy_workspace;

const SCRIPTS: [(&str, &str); 2] = [
    ("setup.sh", include_str!("setup.sh")),
    ("run_autograder", include_str!("run_autograder")),
];

/// How long the grader may overrun its budget before the script kills it.
const GRACE_PERIOD: Duration = Duration::from_secs(20);

pub struct AutograderOptions<'a> {
    /// The zip to write.
    pub output: &'a Path,
    /// The build of the grader to put into the zip.
    pub binary: &'a Path,
    /// The ids of the languages that students may use, or none for the default ones.
    pub languages: &'a [String],
    /// Packages for `apt-get` to install besides those of the languages.
    pub extra_packages: &'a [String],
    /// How long one upload is graded for.
    pub budget: Duration,
    pub sandbox: bool,
}

/// What the user is told about an autograder that was written.
pub struct Autograder {
    /// The packages that its `setup.sh` installs.
    pub packages: BTreeSet<String>,
    pub warnings: Vec<String>,
}

pub fn write_autograder(course: &Course, options: &AutograderOptions<'_>) -> Result<Autograder> {
    ensure!(
        Data::file(options.binary).head(4)? == b"\x7fELF",
        "{} is not a Linux program; give --binary a build of the grader for x86-64 Linux",
        options.binary.display()
    );
    if !is_autograder(options.output) {
        let inputs = Inputs::of_course(course).with([options.binary]);
        inputs.ensure_spared(options.output)?;
    }
    let mut packages = required_packages(course, options.languages)?;
    packages.extend(options.extra_packages.iter().cloned());
    let mut warnings = warnings(course, options);
    warnings.extend(python_libraries::warnings(course, &packages));
    let staging = course.scratch.fresh_folder("autograder")?;
    copy_workspace(course, &staging.join("workspace"), options.output)?;

    write_zip(options.output, &course.scratch, |zip| {
        add_programs(zip, options, &packages)?;
        add_folder(zip, &staging)
    })?;
    Ok(Autograder { packages, warnings })
}

/// A warning unless `binary` looks like a build of the grader that Gradescope can run. It is not
/// run to find out, since it may be for another system than this one.
pub fn binary_warning(binary: &Path) -> Result<Option<String>> {
    // The ELF header's `e_machine` field, and its value for x86-64.
    let (machine, x86_64) = (18..20, [62, 0]);
    let bytes = Data::file(binary).read()?;
    let is_grader = memchr::memmem::find(&bytes, b"GRADER_CACHE_DIR").is_some();
    Ok((!is_grader || bytes.get(machine) != Some(&x86_64)).then(|| {
        format!(
            "{} does not look like the grader for x86-64 Linux, which Gradescope needs; check --binary",
            binary.display()
        )
    }))
}

/// An earlier autograder may be replaced, even if it lies in a problem's folder.
fn is_autograder(path: &Path) -> bool {
    let file = path.is_file().then(|| File::open(path).ok()).flatten();
    let zip = file.and_then(|file| ZipArchive::new(file).ok());
    zip.is_some_and(|zip| {
        SCRIPTS
            .iter()
            .all(|(name, _)| zip.index_for_name(name).is_some())
    })
}

/// Adds the two scripts, with their placeholders filled in, and the grader.
fn add_programs(
    zip: &mut Zip,
    options: &AutograderOptions,
    packages: &BTreeSet<String>,
) -> Result<()> {
    let executable = SimpleFileOptions::default().unix_permissions(0o755);
    let packages = shlex::try_join(packages.iter().map(String::as_str))?;
    let flags = if options.sandbox { "" } else { " --no-sandbox" };
    let kill_after = options.budget.saturating_add(GRACE_PERIOD);
    for (name, template) in SCRIPTS {
        let script = template
            .replace(" @FLAGS@", flags)
            .replace("@BUDGET@", &options.budget.as_secs_f64().to_string())
            .replace("@KILL_AFTER@", &kill_after.as_secs().to_string());
        zip.start_file(name, executable)?;
        zip.write_all(script.replace("@PACKAGES@", &packages).as_bytes())?;
    }
    let uncompressed = executable.compression_method(CompressionMethod::Stored);
    zip.start_file("grader", uncompressed)?;
    io::copy(&mut File::open(options.binary)?, zip)?;
    Ok(())
}

fn add_folder(zip: &mut Zip, folder: &Path) -> Result<()> {
    for entry in WalkDir::new(folder).min_depth(1).sort_by_file_name() {
        let path = entry?.into_path();
        let relative = path.strip_prefix(folder)?;
        let metadata = fs::metadata(&path)?;
        let context = || format!("the name {} is not UTF-8; rename it", relative.display());
        let name = relative.to_str().with_context(context)?;
        let is_executable = metadata.permissions().mode() & 0o100 != 0;
        let mode = if is_executable { 0o755 } else { 0o644 };
        let options = SimpleFileOptions::default().unix_permissions(mode);
        if metadata.is_dir() {
            zip.add_directory(name, options)?;
        } else {
            zip.start_file(name, options.large_file(metadata.len() > i32::MAX as u64))?;
            io::copy(&mut File::open(&path)?, zip)?;
        }
    }
    Ok(())
}

/// What is wrong with the problems, and what may not work on Gradescope as the teacher expects.
fn warnings(course: &Course, options: &AutograderOptions<'_>) -> Vec<String> {
    let workspace = &course.workspace;
    let mut warnings = course.warnings();
    for (id, settings) in &workspace.languages {
        let has_own_commands = settings.compile.is_some() || settings.run.is_some();
        if has_own_commands && options.extra_packages.is_empty() {
            warnings.push(format!(
                "[languages.{id}] has its own commands; \
                 name any package that they need with --package"
            ));
        }
    }
    let problems = course.catalog.problems.iter();
    warnings.extend(
        problems
            .clone()
            .filter_map(Problem::visible_secrets_warning),
    );
    let mut folders = problems.filter_map(|problem| problem.package.folder.canonicalize().ok());
    if folders.any(|folder| folder == workspace.root) {
        warnings.push(
            "the workspace is itself the problem, so any roster or report in it is packed too"
                .into(),
        );
    }
    if workspace.classroom.penalty_percent(None) > 0.0 {
        warnings.push("the autograder applies no late penalty; set that up in Gradescope".into());
    }
    warnings
}
