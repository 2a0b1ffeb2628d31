//! A Polygon package's resources: the headers, modules and graders that programs are built with.

use std::collections::BTreeSet;

use anyhow::{Result, bail};

use super::xml::{Element, resolve_path};
use crate::model::{Include, Source, SourceFile};
use crate::problem::reader::ReadContext;
use crate::problem::reader::programs::{add_missing_files, contains_file, is_python, source_text};
use crate::syntax::included_paths;

const TESTLIB: &str = "testlib.h";
/// How many resource files a package may list.
const MAX_RESOURCES: usize = 200;

pub struct Resources<'a> {
    context: &'a ReadContext<'a>,
    /// The headers and Python modules, which any of the setter's programs may use.
    shared: Vec<SourceFile>,
    /// The resources that are meant for one kind of asset, such as `checker`, with that kind.
    by_asset: Vec<(&'a str, SourceFile)>,
}

impl<'a> Resources<'a> {
    pub fn read(context: &'a ReadContext<'a>, root: Element<'a>) -> Result<Self> {
        let folder = context.folder();
        let elements = root.all("files/resources/file");
        if elements.len() > MAX_RESOURCES {
            bail!("it has over {MAX_RESOURCES} resources; remove some");
        }
        let mut shared = Vec::new();
        let mut by_asset = Vec::new();
        for element in elements {
            let path = resolve_path(folder, element.attribute("path").unwrap_or_default())?;
            let assets = element.attributes_at("assets/asset", "name");
            let is_module = assets.is_empty() && is_python(&path);
            if path.is_file() && (is_module || context.languages.is_header(&path)) {
                shared.push(SourceFile::at(&path));
            }
            by_asset.extend(assets.iter().map(|&asset| (asset, SourceFile::at(&path))));
        }
        // Some packages have testlib.h without listing it.
        for path in [folder.join("files").join(TESTLIB), folder.join(TESTLIB)] {
            if !contains_file(&shared, TESTLIB) && path.is_file() {
                shared.push(SourceFile::at(&path));
            }
        }
        Ok(Self {
            context,
            shared,
            by_asset,
        })
    }

    /// Adds the resources that a program of one file may use. `asset` is its kind.
    pub fn add_to(&self, source: &mut Source, asset: &str) -> Result<()> {
        let main = source.files[0].name.clone();
        let text = source_text(&source.files[0]);
        if is_python(&main) || text.contains("include") {
            let is_usable = |file: &&SourceFile| is_python(&file.name) == is_python(&main);
            add_missing_files(source, self.shared.iter().filter(is_usable));
        }
        // A solution gets its graders as includes, as a submission does.
        if asset != "solution" {
            add_missing_files(source, self.for_asset(asset));
        }
        let rules = &self.context.languages.for_reading(&main).lexical;
        if !contains_file(&source.files, TESTLIB)
            && included_paths(&text, rules)
                .iter()
                .any(|path| path.contains(TESTLIB))
        {
            bail!("{} needs testlib.h; put it in files/", source.label);
        }
        if source.files.len() > 1 {
            source.entry = Some(main);
        }
        Ok(())
    }

    /// The resources that are built together with every solution, for each language.
    pub fn graders(&self) -> Vec<Include> {
        let languages = self.context.languages;
        let language_of = |file: &SourceFile| Some(&languages.of_file(&file.name)?.id);
        let is_grader = |file: &&SourceFile| {
            let name = file.name.to_string_lossy().to_lowercase();
            name.contains("grader") && language_of(file).is_some()
        };
        let mut includes = Vec::new();
        for language in BTreeSet::from_iter(self.for_asset("solution").map(language_of)) {
            let mut files: Vec<_> = self.for_asset("solution").cloned().collect();
            files.retain(|file| language_of(file).is_none_or(|id| Some(id) == language));
            includes.push(Include {
                language: language.cloned(),
                entry: files.iter().find(is_grader).map(|file| file.name.clone()),
                files,
                submission_name: None,
            });
        }
        includes
    }

    fn for_asset(&self, asset: &str) -> impl Iterator<Item = &SourceFile> {
        let own = self.by_asset.iter().filter(move |(kind, _)| *kind == asset);
        own.map(|(_, file)| file)
    }
}
