//! The same C or C++ program, built to stop at its first bad access and say where.

use std::sync::Arc;

use super::BuildPlan;
use crate::cache::Key;

/// Older run-times cannot start a position-independent program under wide address randomisation.
const FLAGS: [&str; 6] = [
    "-O0",
    "-g",
    "-no-pie",
    "-fsanitize=address,undefined",
    "-fno-omit-frame-pointer",
    "-D_GLIBCXX_ASSERTIONS",
];
/// The leak checker needs `ptrace`, which the sandbox forbids.
const ADDRESS_OPTIONS: &str =
    "detect_leaks=0:handle_abort=1:handle_sigill=1:print_legend=0:malloc_context_size=2";

impl BuildPlan {
    /// `None` for a language that has no sanitizer.
    pub fn sanitized(mut self) -> Option<Self> {
        if !["c", "cpp"].contains(&self.toolchain.language.id.as_str()) {
            return None;
        }
        let language = &mut Arc::make_mut(&mut self.toolchain).language;
        language.compile.extend(FLAGS.map(String::from));
        language.quick_link.clear();
        language
            .environment
            .insert("ASAN_OPTIONS".into(), ADDRESS_OPTIONS.into());
        let fallback = self
            .fallback
            .and_then(|second| second.sanitized())
            .map(Box::new);
        Some(Self {
            key: Key::builder().key(self.key).value(FLAGS).finish(),
            fallback,
            ..self
        })
    }
}
