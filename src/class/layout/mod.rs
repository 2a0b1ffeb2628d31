//! Decides whose each file and folder under a PATH is.

mod path;
mod plain;
mod shape;

use std::collections::HashSet;
use std::path::PathBuf;

use anyhow::Result;

use super::delivery::{Delivery, Purpose, Who};
use super::handed::{Handed, Role};
use super::listing::{Item, Lister};
use super::naming::{
    LITTER, Rules, has_extension, is_assignment_folder, is_class_folder, is_tool_folder,
    without_brackets,
};
use super::{Class, platform};
use crate::archive::Budget;
use crate::text::name_key;
use shape::{holds_a_class, may_be_student, sole_container};

const DEEPEST_WRAPPER: usize = 8;

struct Survey<'s, 'a> {
    rules: &'s Rules<'s>,
    lister: &'s mut Lister<'a>,
    class: &'s mut Class,
    deliveries: Vec<Delivery>,
}

#[derive(Clone)]
struct Place {
    origin: String,
    /// The problem that the folder, or one around it, is named after.
    problem: Option<usize>,
    depth: usize,
}

pub fn survey(
    paths: &[PathBuf],
    rules: &Rules,
    lister: &mut Lister,
    class: &mut Class,
) -> Result<Vec<Delivery>> {
    let mut survey = Survey {
        rules,
        lister,
        class,
        deliveries: Vec::new(),
    };
    let mut seen = HashSet::new();
    for path in paths {
        let item = path::item_at(path)?;
        if seen.insert(item.path.clone()) {
            survey.path(item, paths.len() == 1)?;
        }
    }
    Ok(survey.deliveries)
}

impl Survey<'_, '_> {
    fn folder(&mut self, folder: &Item, items: Vec<Item>, place: &Place) {
        let count = items.len();
        let mut items = self.take_platform_items(items, place);
        let has_download = items.len() < count;
        self.drop_what_is_no_ones(&mut items);
        let sole = sole_container(&items, self.rules)
            .filter(|_| !has_download)
            .map(|sole| sole.path.clone());
        let mut rest = Vec::new();
        for item in items {
            let is_sole = sole.as_ref() == Some(&item.path);
            if is_sole && item.name.to_lowercase().ends_with(".zip") {
                // It may be the whole class, and a zip past even that limit is refused at once.
                let _ = self.lister.open(&item, &mut Budget::class());
            }
            let is_entered = item.is_container()
                && place.depth < DEEPEST_WRAPPER
                && (platform::is_download(&item, self.lister)
                    || is_sole && self.is_wrapper(&item, folder)
                    || is_class_folder(item.stem()) && self.holds_students(&item));
            if is_entered {
                let problem = self.rules.problem(item.stem()).or(place.problem);
                let inner = self.lister.peek(&item);
                self.folder(
                    &item,
                    inner,
                    &Place {
                        origin: item.label.clone(),
                        problem,
                        depth: place.depth + 1,
                    },
                );
            } else {
                rest.push(item);
            }
        }
        if place.problem.is_some() {
            self.students(rest, true, place);
        } else {
            self.plain_folder(
                folder,
                rest,
                has_download || is_class_folder(folder.stem()),
                place,
            );
        }
    }

    /// The PATH may be the workspace itself, whose reference solvers are no student's work.
    fn drop_what_is_no_ones(&mut self, items: &mut Vec<Item>) {
        let is_workspace = items
            .iter()
            .any(|item| item.name == "grader.toml" || is_class_folder(&item.name));
        items.retain(|item| {
            let reason = match &*item.name {
                "problems" if is_workspace => "the workspace's own problems",
                name if is_tool_folder(name) => LITTER,
                _ => return true,
            };
            self.class.leave_out(&item.label, reason);
            false
        });
    }

    fn is_wrapper(&mut self, inner: &Item, outer: &Item) -> bool {
        let is_student_by_rule =
            inner.is_folder() && outer.is_folder() && is_class_folder(&outer.name);
        if is_student_by_rule || self.lister.peek(inner).is_empty() {
            return false;
        }
        let repeats_name = !outer.is_folder() && name_key(inner.stem()) == name_key(outer.stem());
        let is_around_one = !is_class_folder(outer.stem()) && self.is_class_of_one(inner);
        repeats_name
            || self.rules.problem(inner.stem()).is_none()
                && (is_around_one || self.holds_students(inner))
    }

    /// `week 1/ada/` has the shape of `ada/week 1/`, so only the names tell which is the student.
    fn is_class_of_one(&mut self, folder: &Item) -> bool {
        let is_student =
            |item: &Item| may_be_student(item, self.rules) && !is_assignment_folder(item.stem());
        folder.is_folder()
            && is_assignment_folder(&folder.name)
            && sole_container(&self.lister.peek(folder), self.rules).is_some_and(is_student)
    }

    fn holds_students(&mut self, container: &Item) -> bool {
        platform::is_download(container, self.lister)
            || holds_a_class(container, self.rules, self.lister)
    }

    /// Gives back the rest. A `cs_101_2025_fall.zip` that holds a download only looks like a name of Canvas's.
    fn take_platform_items(&mut self, items: Vec<Item>, place: &Place) -> Vec<Item> {
        let (deliveries, rest) =
            platform::claim(items.clone(), &self.rules.zone, &mut self.class.warnings);
        if let [Delivery { who, item, .. }] = &deliveries[..]
            && who.platform == Some(platform::Platform::Canvas)
            && item.is_container()
            && platform::is_download(item, self.lister)
        {
            return items;
        }
        deliveries
            .into_iter()
            .for_each(|delivery| self.deliver(delivery, place));
        rest
    }

    /// The item is named after its student.
    fn student(&mut self, item: Item, place: &Place) {
        // In an executable's name, `ada.quill`, a dot starts no extension.
        let is_whole = matches!(Handed::new(&item, self.rules).role, Role::Executable)
            && !has_extension(&item.name, "sh bash pl rb exe out bin elf");
        let stem = if is_whole { &item.name } else { item.stem() };
        let name = without_brackets(stem)
            .filter(|_| !item.is_folder())
            .map_or(stem, |(bare, _)| bare);
        self.deliver(
            Delivery::new(Who::named(name), item.clone(), Purpose::NamedForStudent),
            place,
        );
    }

    fn deliver(&mut self, delivery: Delivery, place: &Place) {
        self.deliveries.push(Delivery {
            origin: place.origin.clone(),
            problem: place.problem,
            ..delivery
        });
    }
}
