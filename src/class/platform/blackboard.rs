//! Separates a Blackboard user's name from the assignment's, and reads Blackboard's receipts.

use std::collections::{HashMap, HashSet};

use super::prefix::common_prefix;
use crate::class::owner::{OwnedUpload, Owner, Platform};
use crate::model::Data;
use crate::submission::{ItemKind, Refusal, UploadRole};
use crate::text::decode;

/// Maximum bytes of a receipt that are read. Only its first line is used.
const MAX_RECEIPT_BYTES: u64 = 4096;

/// Replaces each Blackboard owner, who is named `<assignment>_<user>` so far, by the user alone.
/// A receipt is kept only where its owner has nothing else.
pub fn identify_users(uploads: &mut Vec<OwnedUpload>) {
    let mut names = Vec::new();
    let mut names_with_files = HashSet::new();
    let mut from_receipts = HashMap::new();
    for owned in uploads.iter().filter(|owned| is_from_blackboard(owned)) {
        let name = &owned.owner.name;
        names.push(name.as_str());
        if !is_receipt(owned) {
            names_with_files.insert(name.clone());
        } else if let Some(owner) = read_receipt(owned) {
            from_receipts.insert(name.clone(), owner);
        }
    }
    let assignment_length = common_prefix(&names, '_').map(str::len);
    uploads.retain(|owned| !(is_receipt(owned) && names_with_files.contains(&owned.owner.name)));
    for owned in uploads.iter_mut().filter(|owned| is_from_blackboard(owned)) {
        if is_receipt(owned) {
            let refusal = Refusal::invalid("only Blackboard's receipt came, with no file");
            owned.upload.item.kind = ItemKind::Refused(refusal);
        }
        owned.owner = match from_receipts.get(&owned.owner.name) {
            Some(owner) => owner.clone(),
            None => guess_owner(&owned.owner.name, assignment_length),
        };
    }
}

fn is_from_blackboard(owned: &OwnedUpload) -> bool {
    owned.owner.platform == Some(Platform::Blackboard)
}

fn is_receipt(owned: &OwnedUpload) -> bool {
    is_from_blackboard(owned)
        && owned.upload.role == UploadRole::NamedAfterStudent
        && !owned.upload.item.is_folder()
}

/// Takes the user from `<assignment>_<user>`, given the length of `<assignment>_` if it is known.
fn guess_owner(name: &str, assignment_length: Option<usize>) -> Owner {
    let separators = name.match_indices('_');
    let mut suffixes = separators.map(|(index, _)| &name[index + 1..]).peekable();
    let user = match assignment_length {
        Some(length) => &name[length..],
        None => suffixes.peek().copied().unwrap_or(name),
    };
    let mut owner = Owner::on(Platform::Blackboard, user, user);
    // Users may share a prefix too, as `s_1` and `s_2` do. A roster then has the longer name.
    let longer = suffixes.filter(|suffix| suffix.len() > user.len());
    owner.other_names = longer.map(Into::into).collect();
    owner
}

/// Reads the owner from a receipt's first line, such as `Name: Ada Quill (aquill)`.
fn read_receipt(receipt: &OwnedUpload) -> Option<Owner> {
    let item = &receipt.upload.item;
    if !item.is_file() {
        return None;
    }
    let text = decode(&Data::file(&item.path).head(MAX_RECEIPT_BYTES).ok()?);
    let (_, value) = text.lines().next()?.split_once(':')?;
    let (name, user) = value.trim().strip_suffix(')')?.rsplit_once('(')?;
    if !receipt.owner.name.ends_with(&format!("_{user}")) {
        return None;
    }
    let name = name.trim();
    let mut owner = Owner::on(Platform::Blackboard, &format!("{name} ({user})"), user);
    owner.other_names.push(name.into());
    Some(owner)
}
