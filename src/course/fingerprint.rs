//! Hashes what a run is given by content alone, so that it comes out the same on every machine.

use std::fmt::Debug;

use crate::class::Class;
use crate::course::Course;
use crate::model::{Data, Source, SourceFile};
use crate::problem::{Aggregation, GeneratorCall, Group, Member, Problem, Test};
use crate::results::Fingerprint;

/// To be taken before time limits are derived, since those depend on the machine.
pub fn fingerprint(course: &Course, class: &Class, fail_fast: bool) -> Fingerprint {
    let sound = course
        .catalog
        .problems
        .iter()
        .map(|it| (it.name.clone(), Digest::of(|digest| digest.problem(it))));
    let broken = course
        .catalog
        .broken
        .iter()
        .map(|it| (it.name.clone(), "broken".into()));
    Fingerprint {
        problems: sound.chain(broken).collect(),
        settings: Digest::of(|digest| digest.value((&course.workspace.languages, fail_fast))),
        submissions: Digest::of(|digest| digest.class(class)),
    }
}

struct Digest(blake3::Hasher);

impl Digest {
    fn of(feed: impl FnOnce(&mut Self)) -> String {
        let mut digest = Self(blake3::Hasher::new());
        feed(&mut digest);
        digest.0.finalize().to_hex()[..32].into()
    }

    fn value(&mut self, value: impl Debug) {
        self.0.update(format!("{value:?}\0").as_bytes());
    }

    fn each<T>(&mut self, items: impl IntoIterator<Item = T>, mut feed: impl FnMut(&mut Self, T)) {
        items.into_iter().for_each(|item| feed(self, item));
        self.value("end");
    }

    /// A file that cannot be read is left for the judge to report.
    fn data(&mut self, data: &Data) {
        let hash = data
            .open()
            .and_then(|reader| Ok(blake3::Hasher::new().update_reader(reader)?.finalize()));
        self.value(hash.ok());
    }

    fn files(&mut self, files: &[SourceFile]) {
        let mut files: Vec<_> = files.iter().collect();
        files.sort_by_key(|file| &file.name);
        self.each(files, |digest, file| {
            digest.value(&file.name);
            digest.data(&file.data);
        });
    }

    fn source(
        &mut self,
        Source {
            label: _,
            files,
            language,
            entry,
            has_driver: _,
        }: &Source,
    ) {
        self.value((language, entry));
        self.files(files);
    }

    fn class(&mut self, class: &Class) {
        self.value(&class.gradebook);
        self.each(&class.students, |digest, (name, student)| {
            digest.value((name, &student.identity, student.has_grader_fault));
            digest.each(&student.submissions, |digest, (problem, submission)| {
                digest.value((problem, &submission.late));
                digest.source(&submission.source);
            });
        });
    }

    fn problem(&mut self, problem: &Problem) {
        let Problem {
            limits,
            derived_time,
            max_score,
            binary,
            input_file,
            output_file,
            most_passes,
            ..
        } = problem;
        self.value((
            limits,
            derived_time,
            max_score,
            binary,
            input_file,
            output_file,
            most_passes,
            &problem.languages,
        ));
        self.each(&problem.tests, Self::test);
        self.group(&problem.scoring);
        self.value(problem.checkers.len());
        self.each(
            problem.checkers.iter().chain(&problem.interactor),
            |digest, jury| {
                digest.value(jury.protocol);
                digest.source(&jury.source);
            },
        );
        self.each(&problem.reference, Self::source);
        self.each(&problem.includes, |digest, include| {
            digest.value((&include.language, &include.entry, &include.submission_name));
            digest.files(&include.files);
        });
        let timed = problem.solutions.iter().filter(|_| derived_time.is_some());
        self.each(timed.map(|solution| &solution.source), Self::source);
    }

    fn test(&mut self, test: &Test) {
        self.value((
            &test.name,
            test.comparison,
            test.hidden,
            &test.args,
            &test.checker_args,
        ));
        self.each(&test.input, Self::data);
        self.each(&test.answer, Self::data);
        self.files(&test.files);
        self.each(
            test.recipe.iter().filter(|_| test.input.is_none()),
            |digest, recipe| {
                let GeneratorCall {
                    generator,
                    args,
                    output_file,
                    stdin,
                    answer_on_stderr,
                } = recipe;
                digest.value((args, output_file, answer_on_stderr));
                digest.source(generator);
                digest.each(stdin, Self::data);
            },
        );
    }

    fn group(&mut self, group: &Group) {
        let Group {
            name,
            needs,
            stop,
            checker_points,
            verdict_rule,
            accepts_any,
            reject_score,
            ignored,
            ..
        } = group;
        self.value((
            name,
            needs,
            stop,
            checker_points,
            verdict_rule,
            accepts_any,
            reject_score,
            ignored,
        ));
        match &group.aggregation {
            Aggregation::Custom(grader, flags) => {
                self.value(flags);
                self.source(grader);
            }
            plain => self.value(plain),
        }
        self.each(&group.members, |digest, member| match member {
            Member::Group(inner) => digest.group(inner),
            test => digest.value(test),
        });
    }
}
