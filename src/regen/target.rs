//! A problem as `regen` sees it: with the tests that it is to make, and the files that it is to remove.

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::manifest::Manifest;
use super::stale::StaleTests;
use crate::problem::{Group, Problem};
use crate::text::abbreviated_list;

pub struct Target {
    pub problem: Problem,
    pub manifest: Manifest,
    pub stale_files: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Target {
    /// `None` for a package that does not say how its files are made, or that lies in an archive.
    pub fn of(original: &Problem) -> Result<Option<Self>> {
        let mut target = Self {
            problem: Problem {
                scoring: Group::default(),
                ..original.clone()
            },
            manifest: Manifest::read(original)?,
            stale_files: Vec::new(),
            warnings: Vec::new(),
        };
        let problem = &mut target.problem;
        if let Some(plan) = &original.authoring.generation {
            problem.tests.clone_from(&plan.tests);
            problem.package.writable = true;
            let described = HashSet::<_>::from_iter(plan.tests.iter().map(|test| &*test.name));
            let mut others = Vec::from_iter(original.tests.iter().map(|test| &*test.name));
            others.retain(|name| !described.contains(name));
            target.warnings.extend((!others.is_empty()).then(|| {
                let (name, others) = (&problem.name, abbreviated_list(&others, 5));
                format!("{name}: generators.yaml does not describe the tests {others}; remove them if they are outdated")
            }));
            return Ok(Some(target));
        }
        let stale = StaleTests::of(original, &target.manifest);
        problem
            .tests
            .retain(|test| !stale.names.contains(&*test.name));
        (target.stale_files, target.warnings) = (stale.files, stale.warnings);
        Ok(original.package.writable.then_some(target))
    }
}
