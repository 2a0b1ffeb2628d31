//! Collects the files of a Library Checker program, which includes headers from anywhere in its
//! problem's folder and from the repository's `common/`.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::info::Info;
use crate::model::{Data, Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderEntry, FolderListing, canonical_path, walk};
use crate::problem::reader::programs::{add_missing_files, files_where, source_file};
use crate::problem::reader::values::stays_inside;

/// The problem's files lie in this folder of a build. The common headers lie above it, on the
/// include path, so that a problem's own header of the same name hides none.
const PROBLEM_FOLDER: &str = "problem";
/// How many folders above the problem's `common/` is looked for.
const MAX_COMMON_DISTANCE: usize = 3;

pub struct ProgramReader<'a> {
    context: &'a ReadContext<'a>,
    headers: Vec<SourceFile>,
}

impl<'a> ProgramReader<'a> {
    pub fn new(context: &'a ReadContext<'a>, info: &Info) -> Result<Self> {
        let is_header =
            |file: &FolderEntry| !file.is_folder && context.languages.is_header(&file.path);
        let params = info.params_header()?.into_bytes();
        let mut headers = vec![source_file(in_build("params.h"), params)];
        for file in walk(context.folder(), &|folder| !folder.is_named(&["in", "out"]))? {
            if is_header(&file) && file.name != "params.h" {
                headers.push(source_file(in_build(&file.name), Data::file(&file.path)));
            }
        }
        let folder = canonical_path(context.folder())?;
        let above = folder.ancestors().take(MAX_COMMON_DISTANCE + 1);
        if let Some(common) = above.map(|own| own.join("common")).find(|own| own.is_dir()) {
            headers.extend(files_where(&FolderListing::of(&common)?, is_header));
        }
        Ok(Self { context, headers })
    }

    /// `name` is a path in the problem's folder.
    pub fn program(&self, name: &str) -> Result<Source> {
        let path = self.context.folder().join(name);
        ensure!(
            stays_inside(name.as_ref()) && path.is_file(),
            "the problem has no file {name}; add it"
        );
        let file = source_file(in_build(name), Data::file(&path));
        let mut source = Source::new(path.display().to_string(), vec![file]);
        if self
            .context
            .languages
            .of_file(&path)
            .is_some_and(|own| own.id == "cpp")
        {
            source.entry = Some(in_build(name));
            source.flags = vec!["-std=c++17".into()];
            add_missing_files(&mut source, &self.headers);
        }
        Ok(source)
    }

    /// A solution together with the program in `grader/` that calls it.
    pub fn function(&self, name: &str) -> Result<Source> {
        let (mut source, driver) = (self.program(name)?, self.program("grader/grader.cpp")?);
        add_missing_files(&mut source, &driver.files);
        source.flags.push(format!("-I{PROBLEM_FOLDER}/grader"));
        (source.entry, source.has_driver) = (driver.entry, true);
        Ok(source)
    }
}

fn in_build(name: &str) -> PathBuf {
    Path::new(PROBLEM_FOLDER).join(name)
}
