//! Turns results into what people and other programs read.
//!
//! `formats` has one file for each format of the results document. `feedback` and `annotations`
//! are made from the same document, and `health`, `listing`, `regen`, `similarity` and `stress`
//! are the reports of other commands. The remaining files are shared by these.
//!
//! A saved document may have been edited, or hold only the required fields, so nothing here relies
//! on its indexes being valid, its lists being sorted or its summaries being present.

mod annotations;
mod changes;
mod class_grid;
mod csv_writer;
mod diff;
mod evidence;
mod excerpt;
mod feedback;
mod feedback_page;
#[cfg(test)]
mod fixtures;
mod format;
mod formats;
mod gradebook;
mod health;
mod hints;
mod json_writer;
mod listing;
mod marks;
mod markup;
mod mistakes;
mod options;
mod redact;
mod regen;
mod review;
mod roster_names;
pub mod similarity;
mod stress;
mod submission;
mod terminal;
mod wording;

pub use annotations::annotations;
pub use changes::score_changes;
pub use feedback::{
    feedback_file_names, feedback_files, feedback_page_name, for_each_feedback_page,
    moodle_feedback_zip,
};
pub use format::ReportFormat;
pub use formats::{FORMATS, format_of_path, marking_states, write_marking_page};
pub use gradebook::ROSTER_FITS_NO_ONE;
pub use health::health;
pub use json_writer::write_json;
pub use listing::listing;
pub use options::RenderOptions;
pub use regen::regeneration;
pub use roster_names::with_roster_names;
pub use stress::stress;
pub use submission::show;
pub use terminal::{Screen, escape_ci_commands, write_screen};
