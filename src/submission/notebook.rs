//! Replaces the notebooks of a source by the Python programs that they hold.

use std::path::Path;

use super::refusal::{Fault, Refusal};
use crate::language::Languages;
use crate::model::{Data, MIB, Source};
use crate::syntax::notebook_program;
use crate::text::decode;

/// The outputs that are saved in a notebook, such as plots, make it far larger than its code.
const MAX_NOTEBOOK_MIB: u64 = 64;

pub fn is_notebook(name: &Path) -> bool {
    name.extension()
        .is_some_and(|own| own.eq_ignore_ascii_case("ipynb"))
}

pub fn read_notebook(name: &Path, data: &Data, languages: &Languages) -> Result<String, Refusal> {
    if data.size().map_err(Refusal::internal)? > MAX_NOTEBOOK_MIB * MIB {
        let name = name.display();
        return Err(Refusal::invalid(format!(
            "{name} is larger than {MAX_NOTEBOOK_MIB} MiB; clear its outputs"
        )));
    }
    let bytes = data.read().map_err(Refusal::internal)?;
    let rules = &languages.for_reading(name).lexical;
    notebook_program(&name.to_string_lossy(), &decode(&bytes), rules).map_err(Refusal::invalid)
}

/// Each notebook becomes the `.py` file of its name. Of a notebook and a script that have one name,
/// only the entry point is kept, or else the script.
pub fn without_notebooks(source: &Source, languages: &Languages) -> Result<Source, Refusal> {
    let mut converted = source.clone();
    converted.files.retain(|file| !is_notebook(&file.name));
    for notebook in source.files.iter().filter(|file| is_notebook(&file.name)) {
        let is_entry = source.entry.as_ref() == Some(&notebook.name) || source.files.len() == 1;
        let mut script = notebook.clone();
        script.name.set_extension("py");
        if !is_entry && converted.files.iter().any(|own| own.name == script.name) {
            continue;
        }
        match read_notebook(&notebook.name, &notebook.data, languages) {
            Ok(program) => script.data = program.into_bytes().into(),
            Err(refusal) if is_entry || refusal.fault != Fault::Submitter => return Err(refusal),
            Err(_) => continue,
        }
        if is_entry && source.entry.is_some() {
            converted.entry = Some(script.name.clone());
        }
        converted.overlay(&[script]);
    }
    Ok(converted)
}
