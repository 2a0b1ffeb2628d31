//! What the results record of the roster and the course platform, so that grades can be uploaded.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

/// How the course platform and the roster identify a student.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Identity {
    /// The course platform's id for the student.
    pub id: Option<String>,
    /// The course platform: `canvas`, `moodle`, `blackboard`, `brightspace` or `gradescope`.
    pub platform: Option<String>,
    /// The name of the student's folder in a zip of feedback for Moodle.
    pub feedback_folder: Option<String>,
    /// An index into the gradebook's rows.
    pub gradebook_row: Option<usize>,
    /// The student's name on the roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_name: Option<String>,
    /// The student's first id on the roster.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub roster_id: Option<String>,
}

impl Identity {
    /// The id that reports show: the roster's, or else the platform's.
    pub fn shown_id(&self) -> Option<&str> {
        self.roster_id.as_deref().or(self.id.as_deref())
    }
}

/// A roster as it was read, cell for cell.
#[derive(Clone, Debug, Default, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
pub struct Gradebook {
    pub delimiter: char,
    /// An index into `rows`, or null for a plain list of names.
    pub header_row: Option<usize>,
    pub rows: Vec<Vec<String>>,
    /// The file started with UTF-8's byte order mark.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub has_byte_order_mark: bool,
}

/// A byte order mark does not make it another roster.
impl PartialEq for Gradebook {
    fn eq(&self, other: &Self) -> bool {
        (self.delimiter, self.header_row, &self.rows)
            == (other.delimiter, other.header_row, &other.rows)
    }
}
