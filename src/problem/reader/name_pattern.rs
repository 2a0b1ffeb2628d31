//! Patterns that select tests and groups by name, as in `hidden = ["secret", "big-*"]`.

use wildmatch::WildMatchPattern;

use crate::text::name_key;

/// The name of a test or folder, in which `*` stands for any text and nothing else is special.
// The crate requires a wildcard for one character too. No name key contains `_`, so it is unused.
pub struct NamePattern(WildMatchPattern<'*', '_'>);

impl NamePattern {
    pub fn new(pattern: &str) -> Self {
        let key = name_key(pattern);
        let key = key.trim_end_matches('/').trim_end_matches(".in");
        Self(WildMatchPattern::new(key))
    }

    /// Whether the pattern matches the name with this [`name_key`], or a folder above it.
    pub fn matches(&self, key: &str) -> bool {
        ancestors(key).any(|ancestor| self.0.matches(ancestor))
    }
}

/// A test's name and then the folders above it, nearest first.
pub fn ancestors(name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(name), |name| Some(name.rsplit_once('/')?.0))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn matches(pattern: &str, name: &str) -> bool {
        NamePattern::new(pattern).matches(&name_key(name))
    }

    #[test]
    fn only_the_star_is_special() {
        for name in ["a?", "[ab]", "{a,b}", "a\\b", "!a", "a_b"] {
            assert!(matches(name, name), "{name}");
            for other in ["a", "b", "ab", "axb"] {
                assert!(!matches(name, other), "{name} {other}");
            }
        }
        assert!(matches("a*1", "a/b/1") && !matches("a*a", "a"));
    }

    #[test]
    fn many_stars_do_not_take_exponential_time() {
        assert!(!matches(
            &format!("{}b", "*a".repeat(100)),
            &"a".repeat(250)
        ));
    }
}
