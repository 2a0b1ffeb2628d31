//! Reads Gradescope's export: numbered folders, and a metadata file that says whose each is.

use std::collections::{BTreeMap, HashMap};

use anyhow::{Result, ensure};
use jiff::tz::TimeZone;
use serde::Deserialize;

use crate::class::owner::{OwnedUpload, Owner, Platform};
use crate::class::written_time::parse_time;
use crate::model::{Data, MIB};
use crate::submission::{DiscoveryNotes, Item, ItemKind, Refusal, UploadRole};
use crate::text::{decode, one_line, shorten};

const METADATA_FILE: &str = "submission_metadata.yml";
/// Maximum size of the metadata file, in MiB.
const MAX_METADATA_MIB: u64 = 64;

/// What the metadata file says about one folder.
#[derive(Default, Deserialize)]
#[serde(default)]
struct FolderMetadata {
    #[serde(rename = ":submitters", alias = "submitters")]
    submitters: Vec<Submitter>,
    #[serde(rename = ":created_at", alias = "created_at")]
    created_at: Option<String>,
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Submitter {
    #[serde(rename = ":name", alias = "name")]
    name: Option<String>,
    #[serde(rename = ":sid", alias = "sid")]
    sid: Option<String>,
    #[serde(rename = ":email", alias = "email")]
    email: Option<String>,
}

impl Submitter {
    fn into_owner(self, folder: &str) -> Owner {
        let unless_blank = |text: Option<String>| text.filter(|text| !text.trim().is_empty());
        let [name, sid, email] = [self.name, self.sid, self.email].map(unless_blank);
        let id = sid.as_deref().or(email.as_deref()).unwrap_or(folder);
        let mut owner = Owner::on(Platform::Gradescope, name.as_deref().unwrap_or(id), id);
        owner.other_names.extend(email);
        owner
    }
}

pub fn is_export(items: &[Item]) -> bool {
    items.iter().any(|item| item.name == METADATA_FILE)
        && items.iter().any(|item| serial(&item.name).is_some())
}

fn serial(folder: &str) -> Option<u64> {
    folder.strip_prefix("submission_")?.parse().ok()
}

/// Gives each member of a group the group's folder. A folder without submitters is returned with
/// the other items, to be graded under its own name.
pub fn claim(
    mut items: Vec<Item>,
    zone: &TimeZone,
    notes: &mut DiscoveryNotes,
) -> (Vec<OwnedUpload>, Vec<Item>) {
    let is_metadata = |item: &Item| item.name == METADATA_FILE && item.is_file();
    let Some(index) = items.iter().position(is_metadata) else {
        return (Vec::new(), items);
    };
    let metadata_file = items.remove(index);
    let mut folders = read_metadata(&metadata_file).unwrap_or_else(|error| {
        let cause = shorten(&one_line(&error.to_string()), 200);
        notes.warn(format!(
            "{} cannot be read, so students are named after their folders: {cause}",
            metadata_file.label
        ));
        BTreeMap::new()
    });
    folders.retain(|_, metadata| !metadata.submitters.is_empty());
    let present = items.extract_if(.., |item| folders.contains_key(&item.name));
    let mut present: HashMap<_, _> = present.map(|item| (item.name.clone(), item)).collect();
    let mut uploads = Vec::new();
    for (folder, metadata) in folders {
        let item = present.remove(&folder);
        let item = item.unwrap_or_else(|| absent_folder(&folder, &metadata_file));
        let time = metadata.created_at.and_then(|text| parse_time(&text, zone));
        let team = (metadata.submitters.len() > 1).then_some(&folder);
        for submitter in metadata.submitters {
            let mut owner = submitter.into_owner(&folder);
            owner.team = team.cloned();
            let mut owned = OwnedUpload::new(owner, item.clone(), UploadRole::NamedAfterStudent);
            owned.upload.record.time = time;
            owned.upload.record.serial = serial(&folder).unwrap_or(0);
            uploads.push(owned);
        }
    }
    (uploads, items)
}

fn absent_folder(name: &str, metadata_file: &Item) -> Item {
    let refusal = Refusal::invalid("the export lists this folder but does not hold it");
    let parent = metadata_file.label.trim_end_matches(METADATA_FILE);
    Item {
        name: name.into(),
        label: format!("{parent}{name}"),
        path: metadata_file.path.clone(),
        kind: ItemKind::Refused(refusal),
    }
}

fn read_metadata(file: &Item) -> Result<BTreeMap<String, FolderMetadata>> {
    let max_bytes = MAX_METADATA_MIB * MIB;
    let bytes = Data::file(&file.path).head(max_bytes + 1)?;
    let is_small = bytes.len() as u64 <= max_bytes;
    ensure!(is_small, "it is past the limit of {MAX_METADATA_MIB} MiB");
    let text = without_results(&decode(&bytes));
    // Each folder is parsed by itself, so that a large class stays within the parser's limits.
    let ends = text.match_indices("\nsubmission_").map(|(index, _)| index);
    let mut folders = BTreeMap::new();
    let mut start = 0;
    for end in ends.chain([text.len()]) {
        let parsed: Option<BTreeMap<_, _>> = serde_saphyr::from_str(&text[start..end])?;
        folders.extend(parsed.unwrap_or_default());
        start = end;
    }
    Ok(folders)
}

/// Drops the autograder's results and the history. They are nearly all of the file, and they hold
/// what students' programs printed.
fn without_results(text: &str) -> String {
    let mut kept = String::new();
    let mut is_dropping = false;
    for line in text.split_inclusive('\n') {
        let content = line.trim_start_matches(' ');
        let is_key = matches!(line.len() - content.len(), 0 | 2) && content.starts_with([':', 's']);
        if is_key {
            is_dropping = content.starts_with(":results:") || content.starts_with(":history:");
        }
        if !is_dropping {
            kept.push_str(line);
        }
    }
    kept
}
