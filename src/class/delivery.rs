//! A file, folder or archive whose owner is known.

use std::path::PathBuf;

use jiff::Timestamp;

use super::listing::Item;
use super::platform::Platform;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Who {
    pub name: String,
    pub platform: Option<Platform>,
    pub id: Option<String>,
    /// Other names that a roster or an extension may use: an e-mail address, a login, a clone's folder.
    pub aliases: Vec<String>,
    pub feedback_folder: Option<String>,
}

/// What the platform recorded of an upload. Later ones compare greater.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Stamp {
    pub time: Option<Timestamp>,
    /// The platform's running number.
    pub serial: u64,
    pub marked_late: Option<bool>,
}

#[derive(Clone, Debug)]
pub struct Delivery {
    pub who: Who,
    /// The PATH or download in which it was found.
    pub origin: String,
    /// Under the name that it had before the platform changed it.
    pub item: Item,
    pub purpose: Purpose,
    /// The student's own folder, as a canonical path. Links that stay inside it are followed.
    pub boundary: Option<PathBuf>,
    /// The problem under which it was filed.
    pub problem: Option<usize>,
    pub stamp: Stamp,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// Its name may say which problem it is for.
    Work,
    /// Its name says whose it is, and so names no problem.
    NamedForStudent,
    /// It lies beside the one file asked for, and counts only if that file needs it.
    Neighbour,
}

impl Who {
    pub fn named(name: &str) -> Self {
        Self {
            name: name.into(),
            ..Self::default()
        }
    }

    pub fn on(platform: Platform, name: &str, id: &str) -> Self {
        Self {
            platform: Some(platform),
            id: Some(id.into()),
            ..Self::named(name)
        }
    }
}

impl Delivery {
    pub fn new(who: Who, item: Item, purpose: Purpose) -> Self {
        let boundary = item
            .is_folder()
            .then(|| item.path.canonicalize().ok())
            .flatten();
        Self {
            who,
            origin: String::new(),
            item,
            purpose,
            boundary,
            problem: None,
            stamp: Stamp::default(),
        }
    }
}
