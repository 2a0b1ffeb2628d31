//! Adds the setter's files to a solution.

use super::{BuildError, Builder};
use crate::model::{Include, Source};

impl Builder {
    pub fn with_includes(
        &self,
        source: &Source,
        includes: &[Include],
        allowed: &[String],
    ) -> Result<Source, BuildError> {
        let mut source = source.clone();
        let language = self.language_of(&source)?;
        if !allowed.is_empty() && !allowed.contains(&language.id) {
            let served = allowed.join(", ");
            return Err(BuildError::Fault(format!(
                "the problem cannot be solved in {}, only in {served}",
                language.name
            )));
        }
        let ids = [
            Some(language.id.as_str()),
            language.stand_in.as_deref().or(Some(&language.id)),
            None,
        ];
        let for_id = |id: Option<&str>| {
            includes
                .iter()
                .find(|include| include.language.as_deref() == id)
        };
        let Some(include) = ids.into_iter().find_map(for_id) else {
            return Ok(source);
        };
        if let (Some(name), [only]) = (&include.submission_name, &mut source.files[..]) {
            only.name.clone_from(name);
            source.entry = None;
        }
        // Among linked sources the one with an entry point starts; among scripts nothing would tell.
        let is_linked = language.is_linked();
        let driver = include.entry.as_deref().or_else(|| {
            self.driver_among(&include.files, language)
                .filter(|_| is_linked)
        });
        let only = if let ([only], false) = (&source.files[..], is_linked) {
            Some(only.name.clone())
        } else {
            None
        };
        source.overlay(&include.files);
        source.entry = driver.map(Into::into).or(source.entry).or(only);
        source.has_driver = driver.is_some();
        source.language = Some(language.id.clone());
        Ok(source)
    }
}
