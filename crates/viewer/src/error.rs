//! What can stop a viewer. A bad model does not: it is an [`Event`](crate::Event).

use std::fmt::Display;

/// Why there is no viewer.
#[derive(Debug, thiserror::Error)]
pub enum Error {
    /// No window system can be reached.
    #[error("there is no display: {0}")]
    NoDisplay(String),
    /// The system refused a window or a thread.
    #[error("the viewer cannot run: {0}")]
    System(String),
    /// The options make no sense, or name a file that cannot be read.
    #[error(transparent)]
    Job(#[from] rastrum_job::Error),
}

impl Error {
    pub(crate) fn system(cause: impl Display) -> Self {
        Self::System(cause.to_string())
    }
}

/// So that one function can use `?` on a render and on a viewer.
impl From<Error> for rastrum_pipeline::Error {
    fn from(error: Error) -> Self {
        match error {
            Error::Job(error) => error.into(),
            other => Self::Other(other.into()),
        }
    }
}
