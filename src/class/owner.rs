//! The owner of an upload, as a folder's name or a course platform identifies them.

use crate::submission::{Item, Upload, UploadOrigin, UploadRole};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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
}

#[derive(Clone, Debug, Default)]
pub struct Owner {
    pub name: String,
    pub platform: Option<Platform>,
    pub id: Option<String>,
    /// Other names that a roster or an extension may use, such as an e-mail address, a login or the
    /// folder of a git clone.
    pub aliases: Vec<String>,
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
        let channel = match owner.platform {
            None => UploadOrigin::Direct,
            Some(Platform::Canvas) => UploadOrigin::RenamingPlatform,
            Some(_) => UploadOrigin::Platform,
        };
        Self {
            owner,
            origin: String::new(),
            upload: Upload::new(item, role, channel),
        }
    }
}
