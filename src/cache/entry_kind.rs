//! The kinds of entry that the cache holds, each in a folder of its own.

#[derive(Clone, Copy, Debug)]
pub enum EntryKind {
    Program,
    CompileError,
    /// A precompiled header.
    Header,
    /// The output of a generator or a reference solution.
    Output,
    /// The journal of one program's test results.
    Results,
    ToolVersion,
}

impl EntryKind {
    pub const ALL: [Self; 6] = [
        Self::Program,
        Self::CompileError,
        Self::Header,
        Self::Output,
        Self::Results,
        Self::ToolVersion,
    ];

    /// The name of the folder that holds the entries of this kind.
    pub fn name(self) -> &'static str {
        match self {
            Self::Program => "programs",
            Self::CompileError => "compile-errors",
            Self::Header => "headers",
            Self::Output => "outputs",
            Self::Results => "results",
            Self::ToolVersion => "tool-versions",
        }
    }
}
