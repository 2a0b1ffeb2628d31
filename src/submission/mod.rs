//! Decides which of a student's files make the program for each problem, and what that program is.
//!
//! `read_work` turns one student's uploads into a `Source` for each problem: `collect` lists the
//! files, `candidates` groups them into programs, and `assign` ranks those. Where several remain,
//! the others become `Alternatives`, and `grade` lets the tests decide. `doubts` finds what the
//! tests cannot settle.
//! `resolve` turns any `Source`, a student's or a setter's, into the `ProgramSpec` that `build`
//! obeys.

mod assign;
mod build_tools;
mod candidates;
mod choice_notes;
mod collect;
mod data_files;
mod dependencies;
mod doubts;
mod entry_point;
mod executable;
mod file;
pub mod file_name;
mod fuzzy_match;
mod includes;
mod item;
mod jvm;
mod library;
mod likeliest_start;
mod listing;
mod narrow;
mod notebook;
mod notes;
mod output_choice;
mod outputs;
mod project;
mod project_candidates;
mod project_spec;
mod quota;
mod ranking;
mod reachable;
mod refusal;
mod relevance;
mod renames;
mod resolve;
mod rules;
mod source_language;
mod source_text;
mod sources;
mod spec;
mod starts;
mod text_suffix;
mod ungraded;
mod upload;
mod work;

pub use assign::read_work;
pub use build_tools::{is_build_script, is_usual_program};
pub use dependencies::with_dependencies;
pub use file::{FileKind, FileRef, SubmittedFile};
pub use includes::{driver_doubt, included_files};
pub use item::{Item, ItemKind};
pub use library::{LibraryRules, library_doubt, package_of};
pub use listing::Lister;
pub use notebook::without_notebooks;
pub use notes::{DiscoveryNotes, Warning};
pub use outputs::OutputNames;
pub use reachable::{Code, Reach, mark_needed};
pub use refusal::{Fault, Refusal};
pub use renames::Renames;
pub use resolve::{SolutionRules, resolve};
pub use rules::NameRules;
pub use source_language::language_of;
pub use source_text::{has_legacy_encoding, read_normalized};
pub use spec::{ProgramSpec, ProjectSpec, SourceSpec};
pub use text_suffix::text_suffix_doubt;
pub use upload::{Upload, UploadOrigin, UploadRecord, UploadRole};
pub use work::{Alternatives, ChosenProgram, Work};
