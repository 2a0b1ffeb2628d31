//! What a PATH itself is: a class, a problem's folder, one student's work or one file.

use std::fs;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::shape::{Shape, sole_container};
use super::{Place, Survey};
use crate::archive::Budget;
use crate::class::delivery::{Delivery, Purpose, Who};
use crate::class::listing::{Item, Kind, name_of};
use crate::class::naming::is_class_folder;
use crate::class::platform;
use crate::text::escape_invalid;

/// A PATH that is a link is followed, since the user named it, and keeps its own name.
pub fn item_at(given: &Path) -> Result<Item> {
    let label = escape_invalid(
        given
            .components()
            .collect::<PathBuf>()
            .as_os_str()
            .as_bytes(),
    );
    let cannot_read =
        || format!("cannot read {label}; give a folder, an archive or a file of submissions");
    let metadata = fs::metadata(given).with_context(cannot_read)?;
    let path = match (given.parent(), given.file_name()) {
        (Some(above), Some(name)) => Path::new(".")
            .join(above)
            .canonicalize()
            .map(|above| above.join(name)),
        _ => given.canonicalize(),
    };
    let path = path.with_context(cannot_read)?;
    Ok(Item {
        name: name_of(&path),
        label,
        kind: Kind::of(&path, Ok(metadata)),
        path,
    })
}

impl Survey<'_, '_> {
    pub(super) fn path(&mut self, item: Item, is_alone: bool) -> Result<()> {
        let place = Place {
            origin: item.label.clone(),
            problem: None,
            depth: 0,
        };
        let opened = match &item.kind {
            Kind::Folder | Kind::Archive => self.lister.open(&item, &mut Budget::class()),
            Kind::Refused(fault) => Err(fault.clone()),
            _ => Ok(Vec::new()),
        };
        if let (Err(fault), true) = (&opened, is_alone) {
            bail!("{}: {}", item.label, fault.reason);
        }
        // A teacher's `cs_101_2025_fall` may look like a name of Canvas's.
        if platform::is_surely_named(&item) && !(item.is_container() && self.holds_students(&item))
        {
            self.take_platform_items(vec![item], &place);
            return Ok(());
        }
        let above = name_of(item.path.parent().unwrap_or(&item.path));
        let problem = self.rules.problem(item.stem());
        match opened {
            Ok(_) if !item.is_container() => self.one_file(item, &above),
            Ok(items) if problem.is_some() => {
                let is_wrapped = sole_container(&items, self.rules)
                    .is_some_and(|inner| self.is_wrapper(inner, &item));
                if is_wrapped || !Shape::of_problem_folder(&items, self.rules).is_one_students(true)
                {
                    self.folder(&item, items, &Place { problem, ..place });
                } else if !item.is_folder()
                    || is_class_folder(&above)
                    || self.names_another_problem(&item, &items)
                {
                    self.student(item, &place);
                } else {
                    self.deliver(
                        Delivery::new(Who::named(&above), item, Purpose::Work),
                        &place,
                    );
                }
            }
            Ok(items) if !is_class_folder(&above) || self.holds_students(&item) => {
                self.folder(&item, items, &place)
            }
            _ => self.student(item, &place),
        }
        Ok(())
    }

    /// `ada/sum.py` is ada's, and may need what lies beside it. `sum/ada.py` is too, but lies among classmates.
    fn one_file(&mut self, item: Item, above: &str) {
        let path = item.path.parent().unwrap_or(&item.path).to_owned();
        let alone = std::slice::from_ref(&item);
        let shape = Shape::of_files(alone, self.rules);
        let problem = self.rules.problem(above).filter(|_| shape.named == 0);
        let place = Place {
            origin: path.display().to_string(),
            problem,
            depth: 0,
        };
        let outer = name_of(path.parent().unwrap_or(&path));
        let owner = match problem {
            Some(_)
                if Shape::of_problem_folder(alone, self.rules).typical > 0
                    && !is_class_folder(&outer) =>
            {
                &outer
            }
            None if shape.is_one_students(true) || is_class_folder(&outer) => above,
            _ => return self.student(item, &place),
        };
        let label = item
            .label
            .rsplit_once('/')
            .map_or(".", |(folder, _)| folder)
            .into();
        let folder = Item {
            name: above.into(),
            label,
            path,
            kind: Kind::Folder,
        };
        let is_code =
            |other: &Item| matches!(other.kind, Kind::File { .. }) && other.name != item.name;
        for neighbour in self.lister.peek(&folder).into_iter().filter(is_code) {
            self.deliver(
                Delivery::new(Who::named(owner), neighbour, Purpose::Neighbour),
                &place,
            );
        }
        self.deliver(
            Delivery::new(Who::named(owner), item, Purpose::Work),
            &place,
        );
    }
}
