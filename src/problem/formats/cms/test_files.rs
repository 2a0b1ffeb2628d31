//! Lists a CMS task's tests: the files in `input/` and `output/`, and what `gen/GEN` would make.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::Arc;

use anyhow::{Result, bail};

use super::description::Description;
use super::gen_file::{GenFile, InputSource};
use crate::model::{CompareMode, Data, Source};
use crate::problem::reader::ReadContext;
use crate::problem::reader::listing::FolderListing;
use crate::problem::{GeneratorCall, Problem, Test};

pub fn add_tests(
    context: &ReadContext,
    description: &Description,
    gen_file: &GenFile,
    generator: Option<Arc<Source>>,
    problem: &mut Problem,
) -> Result<()> {
    let mut inputs = numbered_files(&context.listing, "input")?;
    let mut outputs = numbered_files(&context.listing, "output")?;
    let count = match (description.test_count, gen_file.inputs.len()) {
        (Some(stated), _) => stated,
        (None, 0) => inputs.len(),
        (None, listed) => listed,
    };
    for number in 0..count {
        let mut test = Test::named(format!("{number:03}"));
        test.answer = outputs.remove(&number).map(Data::file);
        test.hidden = !description.public_tests.contain(number);
        test.comparison.mode = CompareMode::TokensByLine;
        // The validator takes the input's path and the subtask's number.
        test.validator_args.push("/dev/stdin".into());
        test.validator_args.extend(gen_file.subtask_number(number));
        match (
            inputs.remove(&number),
            gen_file.inputs.get(number),
            &generator,
        ) {
            (Some(path), ..) => test.input = Some(Data::file(path)),
            (None, Some(InputSource::Copy(path)), _) => {
                test.input = Some(Data::file(context.folder().join(path)));
            }
            (None, Some(InputSource::Generator(args)), Some(generator)) => {
                test.generator = Some(GeneratorCall::new(Arc::clone(generator), args.clone()));
            }
            _ => bail!(
                "{} has no input/input{number}.txt, and no generator makes it",
                context.folder().display()
            ),
        }
        problem.tests.push(test);
    }
    problem.authoring.stray_files = inputs.into_values().chain(outputs.into_values()).collect();
    problem.authoring.stray_files.sort();
    Ok(())
}

/// The files `<word>/<word><number>.txt`, by number.
fn numbered_files(task: &FolderListing, word: &str) -> Result<HashMap<usize, PathBuf>> {
    let number_in = |name: &str| name.strip_prefix(word)?.strip_suffix(".txt")?.parse().ok();
    let files = task.subfolder(word)?.entries.into_iter();
    let numbered =
        files.filter_map(|file| Some((number_in(&file.name.to_lowercase())?, file.path)));
    Ok(numbered.collect())
}
