//! What the report says of one model.

use serde::{Deserialize, Serialize};

/// How a model fared.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    /// This run drew it.
    Rendered,
    /// An earlier run drew it, and nothing has changed since.
    Unchanged,
    /// It could not be drawn or written.
    #[default]
    Failed,
}

/// One model's line in the report.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Row {
    /// The model, as it was named or found.
    pub input: String,
    /// How it fared.
    pub status: Status,
    /// Why it failed.
    pub error: Option<String>,
    /// What was left out or guessed.
    pub warnings: Vec<String>,
    /// The files that were written, relative to the output folder.
    pub outputs: Vec<String>,
    /// How long it took to read, draw and write.
    pub seconds: f64,
    /// The files that were read.
    pub files_read: Vec<String>,
    /// Other paths where the model's files were looked for, and the links that led to them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub files_sought: Vec<String>,
    /// Sums up the settings, and the sizes and times of all those files. It is empty if a file was missing.
    pub fingerprint: String,
}
