//! The settings of the built-in comparison of an output with the expected output.

use serde::Serialize;

/// The default is the workspace default: tokens, case-sensitive, no tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
pub struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
    /// `ignore_case` covers A to Z only, as in Kattis.
    pub ascii_case_only: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
pub enum CompareMode {
    /// The same tokens in the same order, whatever white space is between them.
    #[default]
    Tokens,
    /// Line breaks and inner spacing matter; trailing space, trailing blank lines and CRLF do not.
    Lines,
    /// All white space matters (also Kattis's `space_change_sensitive`).
    Exact,
    /// Tokens line by line; only trailing blank lines are ignored (CMS).
    TokensByLine,
    /// Tokens line by line; all blank lines are ignored (DMOJ's `standard`).
    TokensByFilledLine,
    /// The same non-blank lines in any order, each compared by its tokens (DMOJ's `sorted`).
    LinesInAnyOrder,
    /// The same tokens in any order (DMOJ's `unordered`).
    TokensInAnyOrder,
    /// The same characters in any order, white space aside (DMOJ's `easy`).
    CharactersInAnyOrder,
    /// The same runs of letters and the same numbers in the same order, in any letter case.
    Words,
    /// The same numbers in the same order, by value.
    Numbers,
    /// Each expected line occurs in the output, in order, and not within a word or a number.
    Contains,
    /// The expected output is a regular expression that is found in the output.
    Regex,
}

impl CompareMode {
    /// Whether the expected output is a pattern that a person writes, and no program's output.
    pub fn expects_pattern(self) -> bool {
        matches!(self, Self::Contains | Self::Regex)
    }

    /// Whether an output may have any amount of other text.
    pub fn allows_other_text(self) -> bool {
        self.expects_pattern() || self == Self::Numbers
    }
}

/// Two numbers match if they differ by no more than either bound. An unused bound is 0.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Tolerance {
    pub absolute: f64,
    /// A fraction of the expected value.
    pub relative: f64,
    /// Two tokens that are both written as integers must be equal. Kattis does not require this.
    pub integers_exact: bool,
}

impl Tolerance {
    /// The meaning of `float_tolerance`. With 0, numbers must be equal in value.
    pub fn of(error: f64) -> Self {
        Self {
            absolute: error,
            relative: error,
            integers_exact: true,
        }
    }
}
