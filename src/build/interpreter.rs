//! Finds the toolchain that runs a script, from the interpreter that its `#!` line names.

use std::collections::BTreeSet;
use std::path::Path;
use std::sync::Arc;

use crate::cache::Key;
use crate::language::{Language, Toolchain, Toolchains};
use crate::text::one_line;

/// Adapts `base`, the toolchain for executables, to the interpreter `name`. The `#!` line is
/// untrusted, so it only selects among the configured languages and grants no access itself.
pub fn with_interpreter(
    base: Arc<Toolchain>,
    name: &str,
    programs: &BTreeSet<String>,
    toolchains: &Toolchains,
) -> Result<Arc<Toolchain>, String> {
    let languages = toolchains.languages().all();
    let Some(language) = languages.iter().find(|language| is_run_by(language, name)) else {
        let mut folders = base.search_path.split(':');
        if folders.any(|folder| Path::new(folder).join(name).exists()) {
            return Ok(base);
        }
        let name = one_line(name);
        return Err(format!(
            "the script's interpreter `{name}` was not found; install it"
        ));
    };
    let interpreter = Toolchain::clone(&*toolchains.get_with(&language.id, programs)?);
    let fingerprint = Key::builder().key(base.fingerprint);
    Ok(Arc::new(Toolchain {
        language: Language {
            run: interpreter.language.run,
            environment: interpreter.language.environment,
            prompt_environment: interpreter.language.prompt_environment,
            quick_start: interpreter.language.quick_start,
            preloadable_modules: interpreter.language.preloadable_modules,
            uncaught: interpreter.language.uncaught,
            out_of_memory: interpreter.language.out_of_memory,
            ..base.language.clone()
        },
        version: String::new(),
        fingerprint: fingerprint.key(interpreter.fingerprint).finish(),
        ..interpreter
    }))
}

/// Version numbers are ignored, except that Python 2 is a language of its own.
fn is_run_by(language: &Language, interpreter: &str) -> bool {
    let name = interpreter.rsplit('/').next().unwrap_or(interpreter);
    let program = language.run.first().map(|program| without_version(program));
    program == Some(without_version(name))
        && !name.starts_with("python2")
        && language.run.iter().any(|word| word == "{main}")
}

fn without_version(program: &str) -> &str {
    program.trim_end_matches(|c: char| c.is_ascii_digit() || c == '.')
}
