//! Pairs inputs with their answers by their names, such as `1.in` with `1.out`.

use std::collections::HashMap;

use super::listing::FolderEntry;
use super::test_file_name::{FileRole, TestFile};

/// The files of one test.
pub struct TestPair<'a> {
    pub name: String,
    pub input: &'a FolderEntry,
    pub answer: Option<&'a FolderEntry>,
}

#[derive(Default)]
pub struct Pairing<'a> {
    /// The tests, in no order.
    pub pairs: Vec<TestPair<'a>>,
    /// The answers that no input took.
    pub unpaired_answers: Vec<&'a FolderEntry>,
    /// The files that are named like inputs, but have no answer and may not be tests.
    pub unpaired_inputs: Vec<&'a FolderEntry>,
    /// The entries that are named like neither inputs nor answers.
    pub unclassified: Vec<&'a FolderEntry>,
}

pub fn pair_files<'a>(entries: impl IntoIterator<Item = &'a FolderEntry>) -> Pairing<'a> {
    let mut pairing = Pairing::default();
    let mut inputs = Vec::new();
    let mut answers = Vec::new();
    for entry in entries {
        match TestFile::classify(entry) {
            Some(file) if file.role == FileRole::Input => inputs.push(file),
            Some(file) => answers.push(file),
            None => pairing.unclassified.push(entry),
        }
    }
    let is_dot_in = |input: &TestFile| input.entry.extension() == "in";
    let uses_dot_in = inputs.iter().any(is_dot_in);
    answers.sort_by_key(|answer| answer.role);
    pairing.pair_by(TestFile::strict_key, &mut inputs, &mut answers);
    pairing.pair_by(TestFile::folder_key, &mut inputs, &mut answers);
    pairing.pair_by(TestFile::loose_key, &mut inputs, &mut answers);
    for input in inputs {
        if is_dot_in(&input) || (!uses_dot_in && input.is_likely_test()) {
            pairing.add(&input, None);
        } else {
            pairing.unpaired_inputs.push(input.entry);
        }
    }
    pairing.unpaired_answers = answers.iter().map(|answer| answer.entry).collect();
    pairing
}

impl<'a> Pairing<'a> {
    /// Pairs the files that have equal keys, and removes them from `inputs` and `answers`. A key
    /// that two inputs share pairs nothing.
    fn pair_by(
        &mut self,
        key_of: fn(&TestFile<'a>) -> Option<String>,
        inputs: &mut Vec<TestFile<'a>>,
        answers: &mut Vec<TestFile<'a>>,
    ) {
        let mut input_by_key = HashMap::with_capacity(inputs.len());
        for (index, input) in inputs.iter().enumerate() {
            if let Some(key) = key_of(input) {
                let slot = input_by_key.entry(key);
                slot.and_modify(|only| *only = None).or_insert(Some(index));
            }
        }
        let mut unpaired: Vec<_> = inputs.drain(..).map(Some).collect();
        for answer in std::mem::take(answers) {
            let index = key_of(&answer).and_then(|key| input_by_key.remove(&key)?);
            match index.and_then(|index| unpaired[index].take()) {
                Some(input) => self.add(&input, Some(answer.entry)),
                None => answers.push(answer),
            }
        }
        inputs.extend(unpaired.into_iter().flatten());
    }

    fn add(&mut self, input: &TestFile<'a>, answer: Option<&'a FolderEntry>) {
        self.pairs.push(TestPair {
            name: input.test_name(answer),
            input: input.entry,
            answer,
        });
    }
}
