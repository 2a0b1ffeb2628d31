//! The versions of the Kattis format. No one of them is read by every tool.

use clap::ValueEnum;

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub enum Version {
    /// For older DOMjudge and Kattis installations
    Legacy,
    /// For Kattis and problemtools
    #[value(name = "2023-07-draft")]
    Draft,
    /// For BAPCtools, and other tools that follow the final specification
    #[value(name = "2025-09")]
    Final,
}

impl Version {
    pub fn statement_folder(self) -> &'static str {
        match self {
            Self::Legacy => "problem_statement",
            Self::Draft | Self::Final => "statement",
        }
    }

    pub fn output_validator_folder(self) -> &'static str {
        match self {
            Self::Legacy => "output_validators/validator",
            Self::Draft => "output_validator/validator",
            Self::Final => "output_validator",
        }
    }
}
