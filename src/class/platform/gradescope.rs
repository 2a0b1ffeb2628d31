//! Gradescope's export: numbered folders, and a file that says whose each is.

use std::collections::HashMap;

use anyhow::{Result, ensure};
use jiff::tz::TimeZone;
use serde::Deserialize;

use super::{Platform, written_time};
use crate::class::delivery::{Delivery, Purpose, Stamp, Who};
use crate::class::listing::{Item, Kind};
use crate::model::{Data, MIB};
use crate::text::{decode, one_line, shorten};

const METADATA: &str = "submission_metadata.yml";
const MAX_METADATA: u64 = 64 * MIB;

#[derive(Default, Deserialize)]
#[serde(default)]
struct Record {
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

pub fn is_export(items: &[Item]) -> bool {
    items.iter().any(|item| item.name == METADATA)
        && items.iter().any(|item| serial(&item.name).is_some())
}

fn serial(name: &str) -> Option<u64> {
    name.strip_prefix("submission_")?.parse().ok()
}

/// Each member of a group gets the group's folder. A folder of no one's is given back, to be graded under its name.
pub fn claim(
    mut items: Vec<Item>,
    zone: &TimeZone,
    warnings: &mut Vec<String>,
) -> (Vec<Delivery>, Vec<Item>) {
    let is_metadata = |item: &Item| item.name == METADATA && matches!(item.kind, Kind::File { .. });
    let Some(metadata) = items
        .iter()
        .position(is_metadata)
        .map(|at| items.remove(at))
    else {
        return (Vec::new(), items);
    };
    let mut records = read(&metadata).unwrap_or_else(|error| {
        let cause = shorten(&one_line(&error.to_string()), 200);
        warnings.push(format!(
            "{} cannot be read, so students are named after their folders: {cause}",
            metadata.label
        ));
        HashMap::new()
    });
    records.retain(|_, record| !record.submitters.is_empty());
    let (claimed, rest): (Vec<Item>, Vec<Item>) = items
        .into_iter()
        .partition(|item| records.contains_key(&item.name));
    let mut present: HashMap<String, Item> = claimed
        .into_iter()
        .map(|item| (item.name.clone(), item))
        .collect();
    let mut deliveries = Vec::new();
    for (folder, record) in std::collections::BTreeMap::from_iter(records) {
        let item = present
            .remove(&folder)
            .unwrap_or_else(|| absent(&folder, &metadata));
        let time = record.created_at.and_then(|text| written_time(&text, zone));
        let stamp = Stamp {
            time,
            serial: serial(&folder).unwrap_or(0),
            marked_late: None,
        };
        for submitter in record.submitters {
            let delivery = Delivery::new(
                submitter.into_who(&folder),
                item.clone(),
                Purpose::NamedForStudent,
            );
            deliveries.push(Delivery { stamp, ..delivery });
        }
    }
    (deliveries, rest)
}

fn absent(folder: &str, metadata: &Item) -> Item {
    let label = format!("{}{folder}", metadata.label.trim_end_matches(METADATA));
    let fault =
        crate::class::listing::Fault::theirs("the export lists this folder but does not hold it");
    Item {
        name: folder.into(),
        label,
        path: metadata.path.clone(),
        kind: Kind::Refused(fault),
    }
}

fn read(metadata: &Item) -> Result<HashMap<String, Record>> {
    let bytes = Data::File(metadata.path.clone()).head(MAX_METADATA + 1)?;
    ensure!(
        bytes.len() as u64 <= MAX_METADATA,
        "it is past the limit of {} MiB",
        MAX_METADATA / MIB
    );
    let text = without_results(&decode(&bytes));
    // One at a time, so that a large class stays within the parser's own limits.
    let starts = text
        .match_indices("\nsubmission_")
        .map(|(at, _)| at)
        .chain([text.len()]);
    let (mut records, mut from) = (HashMap::new(), 0);
    for to in starts {
        records.extend(
            serde_saphyr::from_str::<Option<HashMap<String, Record>>>(&text[from..to])?
                .unwrap_or_default(),
        );
        from = to;
    }
    Ok(records)
}

/// Drops the autograder's results and the history: nearly all of the file, and partly what students printed.
fn without_results(text: &str) -> String {
    let mut is_dropped = false;
    let mut is_kept = |line: &&str| {
        let content = line.trim_start_matches(' ');
        let is_key = matches!(line.len() - content.len(), 0 | 2) && content.starts_with([':', 's']);
        if is_key {
            is_dropped = content.starts_with(":results:") || content.starts_with(":history:");
        }
        !is_dropped
    };
    text.split_inclusive('\n')
        .filter(|line| is_kept(line))
        .collect()
}

impl Submitter {
    fn into_who(self, folder: &str) -> Who {
        let [name, sid, email] = [self.name, self.sid, self.email]
            .map(|text| text.filter(|text| !text.trim().is_empty()));
        let id = sid.as_deref().or(email.as_deref()).unwrap_or(folder);
        let who = Who::on(Platform::Gradescope, name.as_deref().unwrap_or(id), id);
        Who {
            aliases: email.into_iter().collect(),
            ..who
        }
    }
}
