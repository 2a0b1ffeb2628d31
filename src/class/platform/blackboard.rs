//! Tells a Blackboard user's name from the assignment's, and reads the receipts.

use std::collections::{BTreeSet, HashMap};

use super::{Platform, shared_prefix};
use crate::class::delivery::{Delivery, Purpose};
use crate::class::listing::{Fault, Kind};
use crate::model::Data;
use crate::text::decode;

/// Each of Blackboard's deliveries comes named `<assignment>_<user>`. A receipt stays only if it is all there is.
pub fn identify(deliveries: &mut Vec<Delivery>) {
    let is_ours = |delivery: &Delivery| delivery.who.platform == Some(Platform::Blackboard);
    let is_receipt = |it: &Delivery| {
        is_ours(it) && it.purpose == Purpose::NamedForStudent && !it.item.is_folder()
    };
    let owners = |test: &dyn Fn(&Delivery) -> bool| -> BTreeSet<String> {
        deliveries
            .iter()
            .filter(|it| is_ours(it) && test(it))
            .map(|it| it.who.name.clone())
            .collect()
    };
    let (all, with_files) = (owners(&|_| true), owners(&|it| !is_receipt(it)));
    let assignment =
        shared_prefix(&all.iter().map(String::as_str).collect::<Vec<_>>(), '_').unwrap_or_default();
    let receipts = deliveries.iter().filter(|it| is_receipt(it));
    let signed: HashMap<String, _> = receipts
        .filter_map(|it| Some((it.who.name.clone(), read_receipt(it)?)))
        .collect();
    deliveries.retain(|it| !(is_receipt(it) && with_files.contains(&it.who.name)));
    for delivery in deliveries.iter_mut().filter(|it| is_ours(it)) {
        if is_receipt(delivery) {
            delivery.item.kind = Kind::Refused(Fault::theirs(
                "only Blackboard's receipt came, with no file",
            ));
        }
        let who = &mut delivery.who;
        let both = std::mem::take(&mut who.name);
        let user = match assignment {
            "" => both.split_once('_').map_or(&*both, |(_, user)| user),
            _ => &both[assignment.len()..],
        };
        (who.name, who.id, who.aliases) = match signed.get(&both) {
            Some((name, user)) => (
                format!("{name} ({user})"),
                Some(user.clone()),
                vec![name.clone()],
            ),
            // Users' names may share a start too, as `s_1` and `s_2` do. A roster then knows the longer one.
            None => (user.into(), Some(user.into()), longer_readings(&both, user)),
        };
    }
}

fn longer_readings(both: &str, user: &str) -> Vec<String> {
    let endings = both.match_indices('_').map(|(at, _)| &both[at + 1..]);
    endings
        .filter(|ending| ending.len() > user.len())
        .map(Into::into)
        .collect()
}

/// The full name and the user's name, from the first line: `Name: Ada Quill (aquill)`.
fn read_receipt(receipt: &Delivery) -> Option<(String, String)> {
    let Kind::File { .. } = receipt.item.kind else {
        return None;
    };
    let text = decode(&Data::File(receipt.item.path.clone()).head(4096).ok()?);
    let (name, user) = text
        .lines()
        .next()?
        .split_once(':')?
        .1
        .trim()
        .strip_suffix(')')?
        .rsplit_once('(')?;
    receipt
        .who
        .name
        .ends_with(&format!("_{user}"))
        .then(|| (name.trim().into(), user.into()))
}
