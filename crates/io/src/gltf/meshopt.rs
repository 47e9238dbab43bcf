//! Buffer views compressed with `EXT_meshopt_compression`.

use meshoptimizer_rs::codec::{BufferView, Filter, Mode};
use meshoptimizer_rs::{Limits, Workspace};

use super::document::Span;
use crate::Cause;
use crate::panics::contained;

/// The bytes of a view. `admit` may refuse their number before they are allocated.
pub fn decompress(
    bytes: &[u8],
    span: &Span,
    admit: impl FnOnce(usize) -> Result<(), Cause>,
) -> Result<Vec<u8>, Cause> {
    let unknown = |name: &str| Cause::invalid(format_args!("meshopt has no mode or filter \"{name}\""));
    let mode = match span.mode.as_deref().unwrap_or_default() {
        "ATTRIBUTES" => Mode::Attributes,
        "TRIANGLES" => Mode::Triangles,
        "INDICES" => Mode::Indices,
        other => return Err(unknown(other)),
    };
    let filter = match span.filter.as_deref() {
        None | Some("NONE") => Filter::None,
        Some("OCTAHEDRAL") => Filter::Octahedral,
        Some("QUATERNION") => Filter::Quaternion,
        Some("EXPONENTIAL") => Filter::Exponential,
        Some(other) => return Err(unknown(other)),
    };

    let damaged = |error| Cause::invalid(error).within("damaged meshopt data");
    let view = BufferView::new(mode, filter, span.count, span.byte_stride).map_err(damaged)?;
    admit(view.byte_length())?;

    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    contained("meshopt", || view.decode(bytes, &mut workspace).map_err(damaged))
}
