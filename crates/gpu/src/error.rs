//! What can stop a GPU.

use rastrum_math::trace::TraceError;

/// Why a GPU draws no picture. The renderer hands it on as [`Error::Other`](rastrum_pipeline::Error::Other).
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[allow(missing_docs)]
pub enum GpuError {
    #[error("no GPU was found: it needs a driver for Vulkan, Metal or Direct3D 12")]
    NoAdapter,
    #[error("WGPU_ADAPTER_NAME is part of none of the GPUs' names: {0:?}")]
    NoSuchName(Vec<String>),
    #[error("the GPU {adapter:?} cannot be used: {cause}")]
    Unusable { adapter: String, cause: String },
    #[error("the GPU was lost: {0}")]
    Lost(String),
    #[error("the GPU was opened before this process was forked; start workers with spawn")]
    Forked,
    #[error("the GPU has run out of memory")]
    OutOfMemory,
    #[error("the GPU reports a fault: {0}")]
    Fault(String),
    #[error("{what} would be {needed}, and this GPU's limit is {limit}")]
    Limit { what: &'static str, needed: u64, limit: u64 },
    #[error("the GPU does not draw {0}; the CPU does")]
    Unsupported(&'static str),
    #[error("the shader {shader} cannot run on a GPU: {cause}")]
    Untraceable { shader: String, cause: TraceError },
}

impl GpuError {
    /// Refuses an amount that is past a limit.
    pub(crate) fn unless_within(what: &'static str, needed: u64, limit: u64) -> Result<(), Self> {
        if needed <= limit { Ok(()) } else { Err(Self::Limit { what, needed, limit }) }
    }
}

impl From<GpuError> for rastrum_pipeline::Error {
    fn from(error: GpuError) -> Self {
        Self::Other(Box::new(error))
    }
}
