//! Warns where a common Python library would be missing from a Gradescope autograder.

use std::collections::BTreeSet;

use super::packages::setter_sources;
use crate::course::Course;
use crate::model::MIB;
use crate::syntax::Outline;
use crate::text::decode;

/// Each library's name on PyPI, its module, and its Ubuntu package after `python3-`.
const LIBRARIES: [(&str, &str, &str); 11] = [
    ("beautifulsoup4", "bs4", "bs4"),
    ("matplotlib", "matplotlib", "matplotlib"),
    ("networkx", "networkx", "networkx"),
    ("numpy", "numpy", "numpy"),
    ("opencv-python", "cv2", "opencv"),
    ("pandas", "pandas", "pandas"),
    ("pillow", "PIL", "pil"),
    ("pyyaml", "yaml", "yaml"),
    ("scikit-learn", "sklearn", "sklearn"),
    ("scipy", "scipy", "scipy"),
    ("sympy", "sympy", "sympy"),
];

/// `packages` are all that the autograder installs.
pub fn warnings(course: &Course, packages: &BTreeSet<String>) -> Vec<String> {
    let problems = course.catalog.problems.iter();
    let sources = problems.clone().flat_map(setter_sources);
    let unit_tests = problems.flat_map(|own| &own.unit_tests);
    let tests = unit_tests.flat_map(|own| &own.library.test_sources);
    let files = sources.flat_map(|own| &own.files).chain(tests);
    let outlines = Vec::from_iter(files.filter_map(|file| {
        let language = course.languages.of_file(&file.name)?;
        let is_python = file.name.extension()? == "py";
        let text = decode(&file.data.head(MIB).ok()?);
        is_python.then(|| Outline::new(text, language))
    }));
    let warning = |(name, module, suffix): (&str, &str, &str)| {
        let package = format!("python3-{suffix}");
        let is_pip_name = |own: &&String| {
            let unversioned = own.split(['=', '<', '>']).next().unwrap_or_default();
            unversioned.eq_ignore_ascii_case(name) || unversioned == module
        };
        if let Some(given) = packages.iter().find(is_pip_name) {
            return Some(format!(
                "--package takes Ubuntu's names and not pip's, so installing `{given}` will fail \
                 on Gradescope; write `--package {package}`"
            ));
        }
        let is_missing =
            !packages.contains(&package) && outlines.iter().any(|own| own.imports(module));
        is_missing.then(|| format!(
            "your programs import {module}, which the autograder does not install; add `--package {package}`"
        ))
    };
    LIBRARIES.into_iter().filter_map(warning).collect()
}
