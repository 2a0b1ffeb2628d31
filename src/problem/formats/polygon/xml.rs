//! Parses Polygon's `problem.xml` within limits, and looks up elements and paths in it.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};
use roxmltree::{Document, Node, ParsingOptions};

use crate::problem::reader::values::{parse_in, stays_inside};

/// How many nodes a document may have.
const MAX_NODES: u32 = 500_000;
/// How many attributes an element may have. The parser compares each with all the others.
const MAX_ATTRIBUTES: usize = 200;

/// A DTD is refused, and with it every entity that could expand. Nesting costs the parser no stack.
pub fn parse(text: &str) -> Result<Document<'_>> {
    let count_attributes = |tag: &str| tag.matches("=\"").count() + tag.matches("='").count();
    if text.split('<').map(count_attributes).max() > Some(MAX_ATTRIBUTES) {
        bail!("an element has over {MAX_ATTRIBUTES} attributes; export it anew");
    }
    let options = ParsingOptions {
        allow_dtd: false,
        nodes_limit: MAX_NODES,
        ..ParsingOptions::default()
    };
    Document::parse_with_options(text.trim_start(), options)
        .context("it is not XML that can be read")
}

#[derive(Clone, Copy)]
pub struct Element<'a>(pub Node<'a, 'a>);

impl<'a> Element<'a> {
    /// The elements at a path such as `assets/solutions/solution`.
    pub fn all(self, path: &str) -> Vec<Self> {
        let mut found = vec![self];
        for name in path.split('/') {
            let children = found.iter().flat_map(|parent| parent.0.children());
            let named = children.filter(|node| node.has_tag_name(name));
            found = named.map(Self).collect();
        }
        found
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    /// An empty attribute counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        Some(self.0.attribute(name)?.trim()).filter(|value| !value.is_empty())
    }

    /// An attribute of the first element at `path`.
    pub fn attribute_at(self, path: &str, name: &str) -> Option<&'a str> {
        self.first(path)?.attribute(name)
    }

    /// The attribute `name` of each element at `path` that has it.
    pub fn attributes_at(self, path: &str, name: &str) -> Vec<&'a str> {
        let elements = self.all(path).into_iter();
        elements.filter_map(|child| child.attribute(name)).collect()
    }

    /// The text of the first element at `path`.
    pub fn text(self, path: &str) -> Option<&'a str> {
        self.first(path)?.0.text().map(str::trim)
    }

    pub fn points(self) -> Result<Option<f64>> {
        let parse = |text| {
            parse_in(text, 0.0..1e15)
                .with_context(|| format!("points=\"{text}\" must be a number, not negative"))
        };
        self.attribute("points").map(parse).transpose()
    }
}

/// Resolves a path from `problem.xml`, which must lie inside the package.
pub fn resolve_path(package: &Path, path: &str) -> Result<PathBuf> {
    let relative = PathBuf::from(path.replace('\\', "/"));
    if !stays_inside(&relative) {
        bail!("the path `{path}` leads out of the package; make it relative");
    }
    Ok(package.join(relative))
}
