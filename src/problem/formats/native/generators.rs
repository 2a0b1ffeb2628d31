//! Finds a problem's generators: `generator.*`, and the programs in `generators/`.

use std::collections::BTreeMap;
use std::sync::Arc;

use anyhow::Result;

use crate::config::{ProblemSettings, closest_match};
use crate::model::Source;
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::{FolderListing, stem_of};
use crate::problem::reader::programs::{add_missing_files, files_where, find_program, programs_in};

pub struct Generators<'a> {
    context: &'a ReadContext<'a>,
    folder: FolderListing,
    /// Those that have been read, so that the tests of one generator share it.
    by_name: BTreeMap<String, Arc<Source>>,
}

impl<'a> Generators<'a> {
    pub fn new(context: &'a ReadContext<'a>) -> Result<Self> {
        Ok(Self {
            context,
            folder: context.listing.subfolder("generators")?,
            by_name: BTreeMap::new(),
        })
    }

    /// The problem's `generator.*`, or else the only program in `generators/`.
    pub fn default_generator(&mut self) -> Result<Option<Arc<Source>>> {
        if let Some(source) = find_program(self.context, &self.context.listing, "generator")? {
            return Ok(Some(Arc::new(source)));
        }
        match &self.names()[..] {
            [only] => self.find(only),
            _ => Ok(None),
        }
    }

    /// The generator that the `[[generate]]` entry with this index names.
    pub fn of_entry(
        &mut self,
        name: &str,
        index: usize,
        file: &ProblemSettings,
    ) -> Result<Arc<Source>> {
        if let Some(source) = self.find(name)? {
            return Ok(source);
        }
        let names = self.names();
        let advice = match closest_match(name, names.iter().map(String::as_str)) {
            Some(similar) => format!("did you mean `{similar}`?"),
            None => "add it".into(),
        };
        let cause = format!("there is no program `{name}` in generators/; {advice}");
        let path = ["generate", &index.to_string(), "generator"];
        Err(file.error_at(&path, &cause).into())
    }

    fn names(&self) -> Vec<String> {
        let programs = programs_in(self.context, &self.folder);
        let mut names = Vec::from_iter(programs.map(|entry| entry.stem().to_owned()));
        names.dedup();
        names
    }

    /// `name` may have its extension.
    fn find(&mut self, name: &str) -> Result<Option<Arc<Source>>> {
        let stem = if self.folder.has_file(name) {
            stem_of(name)
        } else {
            name
        };
        if let Some(known) = self.by_name.get(stem) {
            return Ok(Some(Arc::clone(known)));
        }
        let Some(mut source) = find_program(self.context, &self.folder, stem)? else {
            return Ok(None);
        };
        // One `testlib.h` beside the checker serves the generators too.
        let languages = self.context.languages;
        let mut used = source
            .files
            .iter()
            .filter_map(|file| languages.of_file(&file.name));
        if used.any(|language| !language.header_extensions.is_empty()) {
            let headers = files_where(&self.context.listing, |file| {
                languages.is_header(&file.path)
            });
            add_missing_files(&mut source, &headers);
        }
        let source = Arc::new(source);
        self.by_name.insert(stem.into(), Arc::clone(&source));
        Ok(Some(source))
    }
}
