//! Who is in which team, from `--teams` or from the roster's own column.

use std::collections::HashMap;

use anyhow::{Result, bail, ensure};

use super::matching::{Match, Matcher};
use crate::class::owner::Owner;
use crate::class::roster::Roster;
use crate::class::spelling::letters_of;
use crate::text::name_key;

pub struct Teams {
    /// The team of each student on the roster.
    by_row: Vec<Option<String>>,
    /// The teams' names, by their letters and digits, since Canvas writes `Team Red` as `teamred`.
    by_letters: HashMap<String, String>,
    /// The teams were given with `--teams`, so what one member hands in counts for all. A roster's
    /// groups may be tutorials, so they count only for work that is under the group's name.
    pub are_stated: bool,
}

impl Teams {
    pub fn new(roster: &Roster, stated: Option<&Roster>, matcher: &Matcher) -> Result<Self> {
        let mut by_row: Vec<_> = match stated {
            Some(table) => teams_of_rows(table, roster, matcher)?,
            None => roster.students.iter().map(|row| row.team.clone()).collect(),
        };
        let mut by_letters = HashMap::new();
        let mut spellings = HashMap::new();
        for team in by_row.iter_mut().flatten() {
            let first = spellings.entry(name_key(team));
            *team = first.or_insert_with(|| team.clone()).clone();
        }
        for team in spellings.into_values() {
            // Letters that two teams share, as `1.11` and `11.1` do, name neither.
            let entry = by_letters.entry(letters_of(&team));
            entry.and_modify(String::clear).or_insert(team);
        }
        by_letters.retain(|letters, team| !letters.is_empty() && !team.is_empty());
        Ok(Self {
            by_row,
            by_letters,
            are_stated: stated.is_some(),
        })
    }

    pub fn of_row(&self, row: usize) -> Option<&String> {
        self.by_row[row].as_ref()
    }

    /// The team after which a hand-in is named.
    pub fn named_by(&self, owner: &Owner) -> Option<&String> {
        let mut names = owner.names();
        names.find_map(|name| self.by_letters.get(&letters_of(name)))
    }
}

fn teams_of_rows(
    table: &Roster,
    roster: &Roster,
    matcher: &Matcher,
) -> Result<Vec<Option<String>>> {
    let label = &table.label;
    ensure!(
        table.students.iter().any(|member| member.team.is_some()),
        "{label} names no team; give it the columns `Student` and `Team`"
    );
    let mut teams = vec![None; roster.students.len()];
    for member in table.students.iter().chain(&table.repeats) {
        let Some(team) = &member.team else { continue };
        let owner = member.owner(None);
        let place = format!("{label}, row {}: {}", member.index + 1, owner.name);
        let Match::Student(row) = matcher.find(&owner) else {
            bail!(
                "{place} is not exactly one student of {}; write their id, or delete the row",
                roster.label
            );
        };
        if let Some(other) = teams[row].replace(team.clone()) {
            ensure!(other == *team, "{place} is in {other} too; keep one team");
        }
    }
    Ok(teams)
}
