//! Decides whose each file and folder under a PATH is.

use std::collections::HashSet;
use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::delivery::{Delivery, Purpose, Who};
use super::handed::Handed;
use super::listing::{Item, Kind, Lister, name_of};
use super::naming::{Rules, is_class_folder, is_hidden, is_project_folder, is_tool_folder, without_brackets};
use super::shape::{Shape, holds_a_class, may_be_handed_in, may_be_student, sole_container};
use super::{Class, platform};
use crate::archive::Budget;
use crate::text::{escape_invalid, name_key};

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

pub fn survey(paths: &[PathBuf], rules: &Rules, lister: &mut Lister, class: &mut Class) -> Result<Vec<Delivery>> {
    let mut survey = Survey { rules, lister, class, deliveries: Vec::new() };
    let mut seen = HashSet::new();
    for path in paths {
        let item = item_at(path)?;
        if seen.insert(item.path.clone()) {
            survey.path(item, paths.len() == 1)?;
        }
    }
    Ok(survey.deliveries)
}

/// A PATH that is a link is followed, since the user named it, and keeps its own name.
fn item_at(given: &Path) -> Result<Item> {
    let label = escape_invalid(given.components().collect::<PathBuf>().as_os_str().as_bytes());
    let cannot_read = || format!("cannot read {label}; give a folder, an archive or a file of submissions");
    let metadata = fs::metadata(given).with_context(cannot_read)?;
    let path = match (given.parent(), given.file_name()) {
        (Some(above), Some(name)) => Path::new(".").join(above).canonicalize().map(|above| above.join(name)),
        _ => given.canonicalize(),
    };
    let path = path.with_context(cannot_read)?;
    Ok(Item { name: name_of(&path), label, kind: Kind::of(&path, Ok(metadata)), path })
}

impl Survey<'_, '_> {
    fn path(&mut self, item: Item, is_alone: bool) -> Result<()> {
        let place = Place { origin: item.label.clone(), problem: None, depth: 0 };
        let opened = match &item.kind {
            Kind::Folder | Kind::Archive => self.lister.open(&item, &mut Budget::class()),
            Kind::Refused(fault) => Err(fault.clone()),
            _ => Ok(Vec::new()),
        };
        if let (Err(fault), true) = (&opened, is_alone) {
            bail!("{}: {}", item.label, fault.reason);
        }
        if platform::is_surely_named(&item) {
            self.take_platform_items(vec![item], &place);
            return Ok(());
        }
        let above = name_of(item.path.parent().unwrap_or(&item.path));
        let problem = self.rules.problem(item.stem());
        match opened {
            Ok(_) if !item.is_container() => self.one_file(item, &above),
            Ok(items) if problem.is_some() => {
                let names_another =
                    |inner: &Item| self.rules.problem(inner.stem()).is_some_and(|it| Some(it) != problem);
                let is_wrapped = sole_container(&items, self.rules).is_some_and(|inner| self.is_wrapper(inner, &item));
                if is_wrapped || !Shape::of_problem_folder(&items, self.rules).is_one_students(true) {
                    self.folder(&item, items, &Place { problem, ..place });
                } else if !item.is_folder() || is_class_folder(&above) || items.iter().any(names_another) {
                    self.student(item, &place);
                } else {
                    self.deliver(Delivery::new(Who::named(&above), item, Purpose::Work), &place);
                }
            }
            Ok(items) if !is_class_folder(&above) || self.holds_students(&item) => self.folder(&item, items, &place),
            _ => self.student(item, &place),
        }
        Ok(())
    }

    /// `ada/sum.py` is ada's, and may need what lies beside it. `sum/ada.py` is too, but lies among classmates.
    fn one_file(&mut self, item: Item, above: &str) {
        let path = item.path.parent().unwrap_or(&item.path).to_owned();
        let shape = Shape::of_files(std::slice::from_ref(&item), self.rules);
        let problem = self.rules.problem(above).filter(|_| shape.named == 0);
        let place = Place { origin: path.display().to_string(), problem, depth: 0 };
        let outer = name_of(path.parent().unwrap_or(&path));
        let owner = match problem {
            Some(_) if shape.typical > 0 && !is_class_folder(&outer) => &outer,
            None if shape.is_one_students(true) || is_class_folder(&outer) => above,
            _ => return self.student(item, &place),
        };
        let label = item.label.rsplit_once('/').map_or(".", |(folder, _)| folder).into();
        let folder = Item { name: above.into(), label, path, kind: Kind::Folder };
        let is_code = |other: &Item| matches!(other.kind, Kind::File { .. }) && other.name != item.name;
        for neighbour in self.lister.peek(&folder).into_iter().filter(is_code) {
            self.deliver(Delivery::new(Who::named(owner), neighbour, Purpose::Neighbour), &place);
        }
        self.deliver(Delivery::new(Who::named(owner), item, Purpose::Work), &place);
    }

    fn folder(&mut self, folder: &Item, items: Vec<Item>, place: &Place) {
        let count = items.len();
        let mut items = self.take_platform_items(items, place);
        let has_download = items.len() < count;
        for litter in items.extract_if(.., |item| is_tool_folder(&item.name)) {
            self.class.leave_out(&litter.label, "left by an editor or a build");
        }
        let sole = sole_container(&items, self.rules).filter(|_| !has_download).map(|sole| sole.path.clone());
        let mut rest = Vec::new();
        for item in items {
            let is_sole = sole.as_ref() == Some(&item.path);
            if is_sole && item.name.to_lowercase().ends_with(".zip") {
                // It may be the whole class, and a zip past even that limit is refused at once.
                let _ = self.lister.open(&item, &mut Budget::class());
            }
            let may_hold_class = item.is_container() && place.depth < DEEPEST_WRAPPER;
            if may_hold_class
                && (platform::is_download(&item, self.lister) || is_sole && self.is_wrapper(&item, folder))
            {
                let problem = self.rules.problem(item.stem()).or(place.problem);
                let inner = self.lister.peek(&item);
                self.folder(&item, inner, &Place { origin: item.label.clone(), problem, depth: place.depth + 1 });
            } else {
                rest.push(item);
            }
        }
        if place.problem.is_some() {
            self.students(rest, true, place);
        } else {
            self.plain_folder(folder, rest, has_download || is_class_folder(folder.stem()), place);
        }
    }

    fn is_wrapper(&mut self, inner: &Item, outer: &Item) -> bool {
        let is_student_by_rule = inner.is_folder() && outer.is_folder() && is_class_folder(&outer.name);
        if is_student_by_rule && !is_class_folder(&inner.name) || self.lister.peek(inner).is_empty() {
            return false;
        }
        let repeats_name = !outer.is_folder() && name_key(inner.stem()) == name_key(outer.stem());
        repeats_name || self.rules.problem(inner.stem()).is_none() && self.holds_students(inner)
    }

    fn holds_students(&mut self, container: &Item) -> bool {
        platform::is_download(container, self.lister) || holds_a_class(container, self.rules, self.lister)
    }

    /// Sorts what no platform named into the folder's own work, students, and problems' folders.
    fn plain_folder(&mut self, folder: &Item, mut items: Vec<Item>, is_class: bool, place: &Place) {
        let loose = Shape::of_files(&items, self.rules);
        let is_project = items.iter().any(|item| item.name == "src")
            && !items.iter().any(|item| may_be_student(item, self.rules))
            && loose.strangers == 0;
        let has_own_files = loose.is_one_students(!is_class);
        let is_personal = !is_class && (has_own_files || is_project);
        if !is_personal {
            let is_followed = |item: &&mut Item| is_class || self.rules.problem(&item.name).is_none();
            items.iter_mut().filter(is_followed).for_each(|item| follow_teachers_link(item, &folder.path));
        }
        let has_students = items.iter().any(|item| may_be_student(item, self.rules));
        let has_loose_students = !has_own_files && loose.strangers > 0;
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for item in items {
            if !item.is_container() {
                if has_own_files || is_personal {
                    own.push(item)
                } else {
                    others.push(item)
                }
                continue;
            }
            let problem = self.rules.problem(item.stem());
            if !is_personal && problem.is_none() {
                others.push(item);
                continue;
            }
            let inner = self.lister.peek(&item);
            if is_personal {
                let is_named = |inner: &Item| self.rules.problem(inner.stem()).is_some();
                let is_student = item.is_folder() && may_be_student(&item, self.rules) && inner.iter().any(is_named);
                if is_student {
                    others.push(item)
                } else {
                    own.push(item)
                }
                continue;
            }
            let shape = Shape::of_problem_folder(&inner, self.rules);
            let has_no_program = shape.strangers == 0 && (has_students && !inner.is_empty() || !item.is_folder());
            if !shape.is_one_students(has_students || !is_class && shape.typical > 0) && !has_no_program {
                self.folder(&item, inner, &Place { problem, depth: place.depth + 1, ..place.clone() });
            } else if is_class || has_students || has_loose_students {
                others.push(item);
            } else {
                own.push(item);
            }
        }
        let boundary =
            folder.is_folder().then(|| folder.path.canonicalize().ok()).flatten().filter(|_| others.is_empty());
        for item in own {
            let delivery = Delivery::new(Who::named(folder.stem()), item, Purpose::Work);
            self.deliver(Delivery { boundary: boundary.clone().or(delivery.boundary.clone()), ..delivery }, place);
        }
        self.students(others, has_loose_students, place);
    }

    /// Each item is a student's. Where files are `named_for_students`, one that is no program gives a row too.
    fn students(&mut self, items: Vec<Item>, named_for_students: bool, place: &Place) {
        let is_program =
            |item: &Item| self.rules.language(&item.name).is_some() || Handed::new(item, self.rules).is_program();
        let is_students = |item: &Item| match &item.kind {
            Kind::Folder | Kind::Archive => true,
            Kind::Link if !item.name.contains('.') => true,
            Kind::Refused(fault) if fault.is_ours || crate::archive::is_archive(&item.path) => true,
            _ => is_program(item) || named_for_students && may_be_handed_in(item),
        };
        let (students, strays): (Vec<Item>, Vec<Item>) = items.into_iter().partition(is_students);
        let files: HashSet<String> =
            students.iter().filter(|item| !item.is_container()).map(|item| item.stem().into()).collect();
        for stray in strays {
            if files.contains(stray.stem()) {
                self.student(stray, place);
            } else {
                self.class.leave_out(&stray.label, "not a program, and in no student's folder");
            }
        }
        let assignment = platform::clones_prefix(&students);
        let named = assignment.as_ref().and_then(|prefix| self.rules.problem(prefix.trim_end_matches('-')));
        for item in students {
            match assignment.as_ref().and_then(|prefix| item.name.strip_prefix(prefix)).filter(|_| item.is_folder()) {
                Some(login) => {
                    let who = Who { aliases: vec![item.name.clone()], ..Who::named(login) };
                    let place = Place { problem: named.or(place.problem), ..place.clone() };
                    self.deliver(Delivery::new(who, item, Purpose::NamedForStudent), &place);
                }
                None => self.student(item, place),
            }
        }
    }

    fn student(&mut self, item: Item, place: &Place) {
        let name = without_brackets(item.stem()).filter(|_| !item.is_folder()).map_or(item.stem(), |(bare, _)| bare);
        self.deliver(Delivery::new(Who::named(name), item.clone(), Purpose::NamedForStudent), place);
    }

    fn take_platform_items(&mut self, items: Vec<Item>, place: &Place) -> Vec<Item> {
        let (deliveries, rest) = platform::claim(items, &self.rules.zone, &mut self.class.warnings);
        // The name that the student gave, once restored, may be a hidden one.
        for delivery in deliveries.into_iter().filter(|delivery| !is_hidden(&delivery.item.name)) {
            self.deliver(delivery, place);
        }
        rest
    }

    fn deliver(&mut self, delivery: Delivery, place: &Place) {
        self.deliveries.push(Delivery { origin: place.origin.clone(), problem: place.problem, ..delivery });
    }
}

/// Only the teacher can make a student's whole folder a link. One to a classmate or a problem is still refused.
fn follow_teachers_link(item: &mut Item, class: &Path) {
    if item.kind != Kind::Link || is_project_folder(&item.name) {
        return;
    }
    let (Ok(target), Ok(class)) = (item.path.canonicalize(), class.canonicalize()) else { return };
    let is_a_problem = target.ancestors().any(|above| above.ends_with("problems") && !class.starts_with(above));
    if target.is_dir() && !target.starts_with(&class) && !class.starts_with(&target) && !is_a_problem {
        item.kind = Kind::Folder;
    }
}
