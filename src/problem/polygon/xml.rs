//! Reading `problem.xml` within limits, and finding things in it.

use std::path::{Component, Path, PathBuf};

use anyhow::{Context, Result, ensure};
use roxmltree::{Document, Node, ParsingOptions};

const MAX_NODES: u32 = 500_000;
/// The parser compares each attribute of an element with all the others.
const MAX_ATTRIBUTES: usize = 200;

/// A DTD is refused, and with it every entity that could expand. Nesting costs the parser no stack.
pub fn parse(text: &str) -> Result<Document<'_>> {
    let is_plain =
        |tag: &str| tag.matches("=\"").count() + tag.matches("='").count() <= MAX_ATTRIBUTES;
    ensure!(
        text.split('<').all(is_plain),
        "an element has over {MAX_ATTRIBUTES} attributes; export it anew"
    );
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
        path.split('/').fold(vec![self], |found, name| {
            found
                .iter()
                .flat_map(|above| above.0.children())
                .filter(|node| node.has_tag_name(name))
                .map(Self)
                .collect()
        })
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.all(path).into_iter().next()
    }

    /// An empty one counts as absent.
    pub fn attribute(self, name: &str) -> Option<&'a str> {
        self.0
            .attribute(name)
            .map(str::trim)
            .filter(|value| !value.is_empty())
    }

    pub fn text(self, path: &str) -> Option<&'a str> {
        self.first(path)?.0.text().map(str::trim)
    }

    pub fn points(self) -> Result<Option<f64>> {
        let number = |text: &str| {
            text.parse()
                .ok()
                .filter(|points| (0.0..1e15).contains(points))
        };
        let read = |text| {
            number(text)
                .with_context(|| format!("points=\"{text}\" must be a number, not negative"))
        };
        self.attribute("points").map(read).transpose()
    }
}

/// The file that a path in the description names, which must lie in the package.
pub fn inside(package: &Path, path: &str) -> Result<PathBuf> {
    let relative = PathBuf::from(path.replace('\\', "/"));
    let stays = relative
        .components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
    ensure!(
        stays,
        "the path `{path}` leads out of the package; make it relative"
    );
    Ok(package.join(relative))
}
