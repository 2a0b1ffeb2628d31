//! The choices that affect how a report is rendered, apart from its format.

#[derive(Clone, Debug)]
pub struct RenderOptions {
    /// The width of the terminal, in columns.
    pub width: usize,
    pub colour: bool,
    /// The title of the gradebook's column that takes the total, from `--column`.
    pub column: Option<String>,
}

impl Default for RenderOptions {
    fn default() -> Self {
        Self {
            width: 100,
            colour: false,
            column: None,
        }
    }
}
