//! The formats of models, and how they are told apart.

use std::fmt;
use std::path::Path;

/// A format of models.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// glTF 2.0, as JSON or as GLB.
    Gltf,
    /// Wavefront OBJ, with its MTL files.
    Obj,
    /// STL, as text or binary.
    Stl,
    /// PLY, as text or binary.
    Ply,
}

/// The text after a UTF-8 byte-order mark, if there is one.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

impl Format {
    /// The format that an extension names, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        Some(match extension.to_ascii_lowercase().as_str() {
            "gltf" | "glb" => Self::Gltf,
            "obj" => Self::Obj,
            "stl" => Self::Stl,
            "ply" => Self::Ply,
            _ => return None,
        })
    }

    /// The format that a path's extension names.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Self::from_extension(path.as_ref().extension()?.to_str()?)
    }

    /// The format that a file's content looks like.
    pub fn from_content(bytes: &[u8]) -> Option<Self> {
        const STL_HEADER: usize = 84;
        let text = without_bom(bytes).trim_ascii_start();
        let starts =
            |word: &[u8]| text.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let facets = bytes.first_chunk::<STL_HEADER>().and_then(|header| header.last_chunk());
        let stl_size = facets.map(|&count| STL_HEADER as u64 + 50 * u64::from(u32::from_le_bytes(count)));
        let is_vertex = |line: &[u8]| matches!(line.trim_ascii_start(), [b'v', b' ' | b'\t', ..]);
        match () {
            () if stl_size == Some(bytes.len() as u64) || starts(b"solid") => Some(Self::Stl),
            () if starts(b"glTF") || starts(b"{") => Some(Self::Gltf),
            () if starts(b"ply") => Some(Self::Ply),
            () if text.split(|byte| b"\r\n".contains(byte)).any(is_vertex) => Some(Self::Obj),
            () => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(match self {
            Self::Gltf => "glTF",
            Self::Obj => "OBJ",
            Self::Stl => "STL",
            Self::Ply => "PLY",
        })
    }
}
