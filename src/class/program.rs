//! Finds the programs among a student's files, each with the problem that it is for.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashMap, HashSet};

use super::delivery::Purpose;
use super::handed::{Handed, Role, is_compiled_together};
use super::naming::{Rules, is_main};
use super::needs::with_helpers;

/// The most sources of which each is asked what it needs, to find the one that no other does.
const MAX_COMPARED: usize = 40;
/// The most programs that are put together for one problem, of which one is graded.
const MAX_RIVALS: usize = 10;

pub struct Program {
    pub problem: usize,
    /// Never empty.
    pub files: Vec<usize>,
    /// None for a folder in which no file stands out. The build then says why.
    pub entry: Option<usize>,
    /// How many of the first file's folders lead to the problem's own folder, if the program is one.
    pub folder_depth: Option<usize>,
}

/// Files are known by their index in `files`; `pool` is those that count.
pub struct Finder<'f, 'a> {
    pub files: &'f [Handed<'a>],
    pub pool: &'f [usize],
    pub rules: &'f Rules<'a>,
}

/// Greater for the file that is preferred. Times on disk play no part, so every copy of a class gives one result.
pub fn preference<'f>(file: &'f Handed) -> impl Ord + use<'f> {
    let kind = (file.size > 0, file.language().is_some());
    (
        file.stamp.time,
        kind,
        file.stamp.serial,
        Reverse(file.folders.len()),
        file.copy,
        Reverse(&file.label),
    )
}

impl Finder<'_, '_> {
    /// `sole` is the problem that a program is for if its name does not say.
    pub fn programs(&self, sole: Option<usize>) -> Vec<Program> {
        let mut folders: BTreeMap<(&[String], usize), Vec<usize>> = BTreeMap::new();
        let (mut named, mut unnamed) = (Vec::new(), Vec::new());
        for at in self
            .pool
            .iter()
            .copied()
            .filter(|&at| self.files[at].purpose != Purpose::Neighbour)
        {
            let file = &self.files[at];
            match (
                file.problem_folder(self.rules),
                file.named_problem(self.rules).filter(|_| file.is_program()),
            ) {
                (Some(folder), _) => folders.entry(folder).or_default().push(at),
                (None, Some(problem)) => named.push((at, problem)),
                (None, None) => unnamed.extend(file.is_program().then_some(at)),
            }
        }
        let mut programs = Vec::new();
        let mut counts = HashMap::new();
        let mut has_room = |problem: usize, is_folder: bool| {
            *counts
                .entry((problem, is_folder))
                .and_modify(|count| *count += 1)
                .or_insert(1)
                <= MAX_RIVALS
        };
        let mut folders = Vec::from_iter(folders);
        folders.sort_by_key(|((folder, _), members)| {
            (Reverse(self.files[members[0]].stamp), folder.len())
        });
        for ((folder, problem), members) in folders
            .into_iter()
            .filter(|((_, problem), _)| has_room(*problem, true))
        {
            programs.extend(self.of_folder(problem, folder.len(), members, &mut named));
        }
        named.sort_by_key(|&(at, _)| Reverse(preference(&self.files[at])));
        named.retain(|&(_, problem)| has_room(problem, false));
        programs.extend(
            named
                .iter()
                .map(|&(at, problem)| self.of_file(at, problem, &unnamed)),
        );
        if let Some(problem) = sole {
            let found = self.of_unnamed(problem, unnamed, &programs);
            programs.extend(found);
        }
        programs
    }

    /// A program in it that is named for another problem, and that it does not need, is added to `named`.
    fn of_folder(
        &self,
        problem: usize,
        depth: usize,
        mut members: Vec<usize>,
        named: &mut Vec<(usize, usize)>,
    ) -> Option<Program> {
        let is_broken = members.iter().any(|&at| self.files[at].is_our_fault());
        members.retain(|&at| !matches!(self.files[at].role, Role::Litter | Role::Refused(_)));
        let elsewhere = |at: usize| {
            self.files[at]
                .named_problem(self.rules)
                .filter(|&other| other != problem)
        };
        let programs = members
            .iter()
            .copied()
            .filter(|&at| self.files[at].is_program());
        let (strays, own): (Vec<usize>, Vec<usize>) =
            programs.partition(|&at| elsewhere(at).is_some());
        let entry = self.start(&own, problem);
        let needed = entry.map(|entry| self.closure(entry)).unwrap_or_default();
        let strays: Vec<usize> = strays
            .into_iter()
            .filter(|at| !needed.contains(at))
            .collect();
        named.extend(strays.iter().filter_map(|&at| Some((at, elsewhere(at)?))));
        if own.is_empty() || is_broken {
            return None;
        }
        members.retain(|&at| {
            let is_rival = |entry| self.is_rival(at, entry);
            Some(at) == entry
                || needed.contains(&at)
                || !strays.contains(&at) && !entry.is_some_and(is_rival)
        });
        let outside: Vec<usize> = needed
            .into_iter()
            .filter(|at| !members.contains(at))
            .collect();
        members.extend(outside);
        Some(Program {
            problem,
            files: members,
            entry,
            folder_depth: Some(depth),
        })
    }

    /// `sum.cpp` may be only a part, of a program that starts in `main.cpp`.
    pub fn of_file(&self, at: usize, problem: usize, unnamed: &[usize]) -> Program {
        let is_driver = |&other: &usize| {
            let file = &self.files[other];
            let starts =
                || file.language().is_some_and(is_compiled_together) && self.can_start(other);
            (is_main(file.stem()) || starts()) && self.closure(other).contains(&at)
        };
        let is_part = !unnamed.is_empty() && !self.files[at].has_entry_point(self.rules);
        let driver = is_part
            .then(|| unnamed.iter().copied().take(MAX_COMPARED).find(is_driver))
            .flatten();
        self.starting_at(driver.unwrap_or(at), problem)
    }

    /// A student's only program counts whatever its name, and so does the only one of a later attempt.
    fn of_unnamed(
        &self,
        problem: usize,
        mut unnamed: Vec<usize>,
        found: &[Program],
    ) -> Vec<Program> {
        let time = |at: usize| self.files[at].stamp.time;
        let taken: HashSet<usize> = found
            .iter()
            .flat_map(|program| program.files.iter().copied())
            .collect();
        let is_lost = |&at: &usize| match &self.files[at].role {
            Role::Refused(fault) => {
                fault.is_ours || self.files[at].named_problem(self.rules) == Some(problem)
            }
            _ => false,
        };
        let last_named = taken
            .iter()
            .copied()
            .chain(self.pool.iter().copied().filter(is_lost))
            .map(time)
            .max();
        let is_filed = |at: usize| {
            self.files[at].filed_under.is_some() && self.files[at].purpose != Purpose::Work
        };
        unnamed.retain(|&at| !taken.contains(&at) && (is_filed(at) || Some(time(at)) > last_named));
        if unnamed.iter().all(|&at| is_filed(at)) {
            return unnamed
                .into_iter()
                .map(|at| self.starting_at(at, problem))
                .collect();
        }
        let mut entry = self.start(&unnamed, problem);
        // A later upload stands alone, unless it only mends a part of the earlier one.
        let last = unnamed.iter().copied().map(time).max();
        let needed = entry.map(|entry| self.closure(entry)).unwrap_or_default();
        if !needed.iter().any(|&at| Some(time(at)) == last) {
            unnamed.retain(|&at| Some(time(at)) == last);
            entry = self.start(&unnamed, problem);
        }
        entry
            .map(|entry| self.starting_at(entry, problem))
            .into_iter()
            .collect()
    }

    fn starting_at(&self, entry: usize, problem: usize) -> Program {
        Program {
            problem,
            files: self.closure(entry),
            entry: Some(entry),
            folder_depth: None,
        }
    }

    fn closure(&self, start: usize) -> Vec<usize> {
        with_helpers(start, self.pool, self.files, self.rules)
    }

    fn can_start(&self, at: usize) -> bool {
        let stem = self.files[at].stem().to_lowercase();
        !stem.starts_with("test")
            && !stem.ends_with("test")
            && self.files[at].has_entry_point(self.rules)
    }

    /// Another whole program, which would clash with the one that starts at `entry`.
    fn is_rival(&self, at: usize, entry: usize) -> bool {
        let (file, entry) = (&self.files[at], &self.files[entry]);
        let clashes = || {
            file.language().is_some_and(is_compiled_together) && file.has_entry_point(self.rules)
        };
        matches!(file.role, Role::Executable)
            || file.is_program() && (file.stem() == entry.stem() || clashes())
    }

    /// `main.*`, the file named after the problem, the one entry point, or the one source that no other needs.
    fn start(&self, programs: &[usize], problem: usize) -> Option<usize> {
        let has_source = programs
            .iter()
            .any(|&at| self.files[at].language().is_some());
        let among = |test: &dyn Fn(usize) -> bool| -> Vec<usize> {
            programs
                .iter()
                .copied()
                .filter(|&at| self.files[at].language().is_some() == has_source && test(at))
                .collect()
        };
        let best = |some: Vec<usize>| {
            some.into_iter()
                .max_by_key(|&at| preference(&self.files[at]))
        };
        let only = |some: &[usize]| (some.len() == 1).then(|| some[0]);
        let all = among(&|_| true);
        only(&all)
            .or_else(|| best(among(&|at| is_main(self.files[at].stem()))))
            .or_else(|| {
                let compared = if all.len() <= MAX_COMPARED {
                    &all[..]
                } else {
                    &[]
                };
                let needed: Vec<usize> = compared
                    .iter()
                    .flat_map(|&at| self.closure(at).split_off(1))
                    .collect();
                let starts = among(&|at| self.can_start(at));
                let is_named =
                    |at: usize| self.files[at].named_problem(self.rules) == Some(problem);
                let is_part =
                    |at: usize| !starts.contains(&at) && needed.contains(&at) && !starts.is_empty();
                let roots = among(&|at| !needed.contains(&at));
                best(among(&|at| is_named(at) && !is_part(at)))
                    .or_else(|| only(&roots))
                    .or_else(|| only(&starts))
            })
    }
}
