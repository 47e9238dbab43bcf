//! Buffer views compressed with `KHR_meshopt_compression` or `EXT_meshopt_compression`.

use meshoptimizer_rs::codec::{self, BufferView, Filter, Mode};
use meshoptimizer_rs::{Error, Limits, Workspace};

use super::document::Span;
use crate::Cause;
use crate::panics::contained;

/// Undoes a filter in place, given the count and the stride.
type Unfilter = fn(&mut [u8], usize, usize, &mut Workspace) -> Result<(), Error>;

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
    let unfilter: Unfilter = match span.filter.as_deref() {
        None | Some("NONE") => |_, _, _, _| Ok(()),
        Some(name) if mode != Mode::Attributes => {
            return Err(Cause::invalid(format_args!(
                "meshopt's indices take no filter, but have \"{name}\""
            )));
        }
        Some("OCTAHEDRAL") => codec::decode_filter_oct,
        Some("QUATERNION") => codec::decode_filter_quat,
        Some("EXPONENTIAL") => codec::decode_filter_exp,
        Some("COLOR") => codec::decode_filter_color,
        Some(other) => return Err(unknown(other)),
    };

    let damaged = |error| Cause::invalid(error).within("damaged meshopt data");
    let view = BufferView::new(mode, Filter::None, span.count, span.byte_stride).map_err(damaged)?;
    admit(view.byte_length())?;

    let mut workspace = Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mut decode = || {
        let mut decoded = match mode {
            // The library's views know only the older extension's version of this codec.
            Mode::Attributes => {
                codec::decode_vertex_buffer(span.count, span.byte_stride, bytes, &mut workspace)?
            }
            _ => view.decode(bytes, &mut workspace)?,
        };
        unfilter(&mut decoded, span.count, span.byte_stride, &mut workspace)?;
        Ok(decoded)
    };
    contained("meshopt", || decode().map_err(damaged))
}
