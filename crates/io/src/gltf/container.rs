//! The chunks of a GLB file.

use super::values::unsupported_version;
use crate::Cause;

/// The bytes of the file's header: its signature, its version and its length.
const HEADER: usize = 12;

/// What a .gltf or .glb file holds.
pub struct Chunks<'a> {
    pub json: &'a [u8],
    pub binary: Option<&'a [u8]>,
}

/// The 32-bit word with this index.
fn word(bytes: &[u8], index: usize) -> Option<usize> {
    bytes.as_chunks().0.get(index).map(|&word| u32::from_le_bytes(word) as usize)
}

/// All that follows the header, as far as the header says that the file goes.
fn body(bytes: &[u8]) -> Result<&[u8], Cause> {
    match (word(bytes, 1), word(bytes, 2)) {
        (Some(version), _) if version != 2 => Err(unsupported_version(version)),
        (_, Some(length)) if length > bytes.len() => Err(Cause::invalid(format_args!(
            "the file is truncated: its header says {length} bytes, and it has {}",
            bytes.len()
        ))),
        (_, Some(length @ HEADER..)) => Ok(&bytes[HEADER..length]),
        _ => Err(Cause::invalid("the GLB header is truncated or damaged")),
    }
}

/// Moves `rest` past the next chunk of a type, and gives its data. glTF says to ignore unknown types.
fn next_chunk<'a>(rest: &mut &'a [u8], kind: &[u8; 4]) -> Result<Option<&'a [u8]>, Cause> {
    while let Some(header) = rest.split_off(..8) {
        let length = word(header, 0).unwrap_or_default();
        let data = rest.split_off(..length).ok_or_else(|| {
            Cause::invalid(format_args!("damaged GLB: a chunk of {length} bytes runs past the end"))
        })?;
        if header.ends_with(kind) {
            return Ok(Some(data));
        }
    }
    Ok(None)
}

impl<'a> Chunks<'a> {
    pub fn of(bytes: &'a [u8]) -> Result<Self, Cause> {
        if !bytes.starts_with(b"glTF") {
            return Ok(Self { json: bytes, binary: None });
        }

        let mut rest = body(bytes)?;
        let json =
            next_chunk(&mut rest, b"JSON")?.ok_or(Cause::invalid("damaged GLB: it has no JSON chunk"))?;
        Ok(Self { json, binary: next_chunk(&mut rest, b"BIN\0")? })
    }
}
