//! The rules by which an output is held against the expected one.

/// The default is the workspace default: tokens, case-sensitive, no tolerance.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Comparison {
    pub mode: CompareMode,
    pub ignore_case: bool,
    /// `ignore_case` covers A to Z only, as in Kattis.
    pub ascii_case_only: bool,
    pub tolerance: Option<Tolerance>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum CompareMode {
    /// Any run of white space is alike.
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
    /// The same filled lines in any order, each compared by its tokens (DMOJ's `sorted`).
    LinesInAnyOrder,
    /// The same tokens in any order (DMOJ's `unordered`).
    TokensInAnyOrder,
    /// The same characters in any order, white space aside (DMOJ's `easy`).
    CharactersInAnyOrder,
}

/// Two numbers are alike if either bound holds. A bound that is not wanted is 0.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Tolerance {
    pub absolute: f64,
    /// A share of the expected value.
    pub relative: f64,
    /// Whether two tokens both written as integers must be equal, as in a workspace but not in Kattis.
    pub integers_exact: bool,
}
