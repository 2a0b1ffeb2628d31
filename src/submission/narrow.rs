//! Narrows a choice by one preference after another.

/// Keeps the candidates that pass `test`, unless none does or there is no choice left.
pub fn narrow<T: Copy>(candidates: &mut Vec<T>, test: impl Fn(T) -> bool) {
    if candidates.len() > 1 {
        let passed: Vec<T> = candidates.iter().copied().filter(|&c| test(c)).collect();
        if !passed.is_empty() {
            *candidates = passed;
        }
    }
}
