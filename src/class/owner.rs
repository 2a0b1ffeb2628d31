//! The owner of an upload, as a folder's name or a course platform identifies them.

use std::{iter, mem};

use super::spelling::letters_of;
use crate::submission::{Item, Upload, UploadOrigin, UploadRole};
use crate::text::is_one_of;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Platform {
    Canvas,
    Moodle,
    Blackboard,
    Brightspace,
    Gradescope,
}

/// Each platform with its name in the results, in the order of the variants.
const PLATFORM_IDS: [(Platform, &str); 5] = [
    (Platform::Canvas, "canvas"),
    (Platform::Moodle, "moodle"),
    (Platform::Blackboard, "blackboard"),
    (Platform::Brightspace, "brightspace"),
    (Platform::Gradescope, "gradescope"),
];

impl Platform {
    pub fn id(self) -> &'static str {
        PLATFORM_IDS[self as usize].1
    }

    pub fn from_id(id: &str) -> Option<Self> {
        let (platform, _) = PLATFORM_IDS.iter().find(|(_, known)| *known == id)?;
        Some(*platform)
    }

    /// Moodle gives a student a new id for each assignment.
    pub fn has_lasting_ids(self) -> bool {
        self != Self::Moodle
    }
}

#[derive(Clone, Debug, Default)]
pub struct Owner {
    pub name: String,
    pub platform: Option<Platform>,
    /// The id on `platform`, which thus gives its kind.
    pub id: Option<String>,
    pub team: Option<String>,
    /// Other names that a roster or an extension may use, such as an e-mail address or a login.
    pub other_names: Vec<String>,
    /// The name of a git clone, `<assignment>-<login>`, which ends with `name`.
    pub clone_folder: Option<String>,
    /// The folder name under which Moodle takes feedback for this student.
    pub feedback_folder: Option<String>,
}

impl Owner {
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

    pub fn names(&self) -> impl Iterator<Item = &String> {
        let others = self.other_names.iter().chain(&self.clone_folder);
        iter::once(&self.name).chain(others)
    }

    pub fn add_names_of(&mut self, other: &Self) {
        let names = other.names().chain(&other.id);
        self.other_names.extend(names.cloned());
    }

    /// The old name stays among the other names.
    pub fn rename(&mut self, name: &str) {
        let old = mem::replace(&mut self.name, name.into());
        self.other_names.push(old);
    }

    /// Whether the id is the platform's own serial number, and not one that the school gave.
    pub fn has_serial_id(&self) -> bool {
        use Platform::{Brightspace, Canvas, Moodle};
        matches!(self.platform, Some(Canvas | Moodle | Brightspace))
    }

    /// Whether the platform hides the student's name, for blind marking.
    pub fn is_anonymous(&self) -> bool {
        match self.platform {
            Some(Platform::Canvas) => self.name.starts_with("anon_"),
            Some(Platform::Moodle) => self.name.starts_with("Participant"),
            _ => false,
        }
    }

    /// Whether a platform gave both a name and an id, so that one can be checked by the other.
    pub fn has_name_and_id(&self) -> bool {
        let has_both = self.id.as_ref().is_some_and(|id| *id != self.name);
        self.platform.is_some() && has_both && !self.is_anonymous()
    }

    /// Whether this is the account with which a teacher sees Canvas as a student does.
    pub fn is_test_student(&self) -> bool {
        is_one_of(&letters_of(&self.name), "studenttest teststudent")
    }
}

#[derive(Clone, Debug)]
pub struct OwnedUpload {
    pub owner: Owner,
    /// The label of the command-line path or the download in which the upload was found.
    pub origin: String,
    pub upload: Upload,
}

impl OwnedUpload {
    pub fn new(owner: Owner, item: Item, role: UploadRole) -> Self {
        let upload_origin = match owner.platform {
            None => UploadOrigin::Direct,
            Some(Platform::Canvas) => UploadOrigin::RenamingPlatform,
            Some(_) => UploadOrigin::Platform,
        };
        Self {
            owner,
            origin: String::new(),
            upload: Upload::new(item, role, upload_origin),
        }
    }
}
