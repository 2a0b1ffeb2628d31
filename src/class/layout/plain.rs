//! Sorts what no platform named into a folder's own work, students, and problems' folders.

use std::collections::HashSet;
use std::path::Path;

use super::shape::{Shape, may_be_handed_in, may_be_program, may_be_student};
use super::{Place, Survey};
use crate::class::delivery::{Delivery, Purpose, Who};
use crate::class::handed::Handed;
use crate::class::listing::{Item, Kind};
use crate::class::naming::{is_project_folder, is_work_folder};
use crate::class::platform;

impl Survey<'_, '_> {
    /// `is_class` says that the folder is known to hold students.
    pub(super) fn plain_folder(
        &mut self,
        folder: &Item,
        mut items: Vec<Item>,
        is_class: bool,
        place: &Place,
    ) {
        let loose = Shape::of_files(&items, self.rules);
        let has_own_files = loose.is_one_students(!is_class);
        let holds_students =
            |items: &[Item]| items.iter().any(|item| may_be_student(item, self.rules));
        let is_project = items
            .iter()
            .any(|item| item.name == "src" || is_work_folder(&item.name))
            && !holds_students(&items)
            && loose.strangers == 0;
        if !is_class && (has_own_files || is_project) {
            return self.personal_folder(folder, items, place);
        }
        let is_followed = |item: &&mut Item| is_class || self.rules.problem(&item.name).is_none();
        items
            .iter_mut()
            .filter(is_followed)
            .for_each(|item| follow_teachers_link(item, &folder.path));
        let (has_students, has_loose_students) = (
            holds_students(&items),
            !has_own_files && loose.strangers > 0,
        );
        let (mut own, mut others) = (Vec::new(), Vec::new());
        for item in items {
            let problem = self
                .rules
                .problem(item.stem())
                .filter(|_| item.is_container());
            let is_own = if problem.is_none() {
                has_own_files && !item.is_container()
            } else if self.is_filed_by_problem(&item, has_students, is_class) {
                let inner = self.lister.peek(&item);
                self.folder(
                    &item,
                    inner,
                    &Place {
                        problem,
                        depth: place.depth + 1,
                        ..place.clone()
                    },
                );
                continue;
            } else {
                !is_class && !has_students && !has_loose_students
            };
            if is_own { &mut own } else { &mut others }.push(item);
        }
        self.own_work(folder, own, others.is_empty(), place);
        self.students(others, has_loose_students, place);
    }

    /// The other readings are a folder of sources, and a student who shares the problem's name.
    fn is_filed_by_problem(
        &mut self,
        container: &Item,
        is_among_students: bool,
        is_class: bool,
    ) -> bool {
        let inner = self.lister.peek(container);
        let shape = Shape::of_problem_folder(&inner, self.rules);
        let wins_a_tie = is_among_students && self.names_another_problem(container, &inner)
            || !is_class && shape.typical > 0;
        let needs_a_row = shape.strangers == 0
            && (is_among_students && !inner.is_empty() || !container.is_folder());
        !shape.is_one_students(wins_a_tie) && !needs_a_row
    }

    pub(super) fn names_another_problem(&self, container: &Item, items: &[Item]) -> bool {
        let own = self.rules.problem(container.stem());
        items.iter().any(|item| {
            self.rules
                .problem(item.stem())
                .is_some_and(|problem| Some(problem) != own)
        })
    }

    /// A stray `sum.py` must not swallow a class, so a folder of programs that no source imports is a student still.
    fn personal_folder(&mut self, folder: &Item, items: Vec<Item>, place: &Place) {
        let files = items.iter().filter(|item| !item.is_container());
        let sources: Vec<Handed> = files.map(|item| Handed::new(item, self.rules)).collect();
        let (others, own): (Vec<Item>, Vec<Item>) = items.into_iter().partition(|item| {
            let may_be_work =
                |inner: &Item| inner.is_container() || may_be_program(inner, self.rules);
            may_be_student(item, self.rules)
                && !sources
                    .iter()
                    .any(|source| source.outline().imports(&item.name))
                && self.lister.peek(item).iter().any(may_be_work)
        });
        self.own_work(folder, own, others.is_empty(), place);
        self.students(others, false, place);
    }

    /// Links may lead anywhere in the folder only if no one else's work is there.
    fn own_work(&mut self, folder: &Item, items: Vec<Item>, is_alone: bool, place: &Place) {
        let boundary = folder
            .path
            .canonicalize()
            .ok()
            .filter(|_| is_alone && folder.is_folder());
        for item in items {
            let mut delivery = Delivery::new(Who::named(folder.stem()), item, Purpose::Work);
            delivery.boundary = boundary.clone().or(delivery.boundary);
            self.deliver(delivery, place);
        }
    }

    /// Each item is a student's. Where files are `named_for_students`, one that is no program gives a row too.
    pub(super) fn students(&mut self, items: Vec<Item>, named_for_students: bool, place: &Place) {
        let is_students = |item: &Item| match &item.kind {
            Kind::Folder | Kind::Archive => true,
            Kind::Link if !item.name.contains('.') => true,
            Kind::Refused(fault) if fault.is_ours || crate::archive::is_archive(&item.path) => true,
            _ => may_be_program(item, self.rules) || named_for_students && may_be_handed_in(item),
        };
        let (students, strays): (Vec<Item>, Vec<Item>) = items.into_iter().partition(is_students);
        let files: HashSet<String> = students
            .iter()
            .filter(|item| !item.is_container())
            .map(|item| item.stem().into())
            .collect();
        for stray in strays {
            if files.contains(stray.stem()) {
                self.student(stray, place);
            } else {
                self.class
                    .leave_out(&stray.label, "not a program, and in no student's folder");
            }
        }
        let assignment = platform::clones_prefix(&students);
        let named = assignment
            .as_ref()
            .and_then(|prefix| self.rules.problem(prefix.trim_end_matches('-')));
        for item in students {
            match assignment
                .as_ref()
                .and_then(|prefix| item.name.strip_prefix(prefix))
                .filter(|_| item.is_folder())
            {
                Some(login) => {
                    let who = Who {
                        aliases: vec![item.name.clone()],
                        ..Who::named(login)
                    };
                    let place = Place {
                        problem: named.or(place.problem),
                        ..place.clone()
                    };
                    self.deliver(Delivery::new(who, item, Purpose::NamedForStudent), &place);
                }
                None => self.student(item, place),
            }
        }
    }
}

/// Only the teacher can make a student's whole folder a link. One to a classmate or a problem is still refused.
fn follow_teachers_link(item: &mut Item, class: &Path) {
    if item.kind != Kind::Link || is_project_folder(&item.name) {
        return;
    }
    let (Ok(target), Ok(class)) = (item.path.canonicalize(), class.canonicalize()) else {
        return;
    };
    let is_a_problem = target
        .ancestors()
        .any(|above| above.ends_with("problems") && !class.starts_with(above));
    if target.is_dir()
        && !target.starts_with(&class)
        && !class.starts_with(&target)
        && !is_a_problem
    {
        item.kind = Kind::Folder;
    }
}
