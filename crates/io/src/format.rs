//! The formats of models, and how they are told apart.

use std::fmt;
use std::path::Path;

use crate::text::{Words, to_utf8};

/// Declares [`Format`] from one list: `Variant { names, extensions, media types }`.
macro_rules! formats {
    ($($(#[$doc:meta])* $variant:ident { $names:expr, $extensions:expr, $media_types:expr })+) => {
        /// A format of models.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        #[non_exhaustive]
        pub enum Format {
            $($(#[$doc])* $variant,)+
        }

        impl Format {
            /// Every format.
            pub const ALL: &[Self] = &[$(Self::$variant),+];

            fn names(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &$names,)+ }
            }

            /// The extensions of its files, in lower case.
            pub fn extensions(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &$extensions,)+ }
            }

            /// What desktops call its files.
            pub fn media_types(self) -> &'static [&'static str] {
                match self { $(Self::$variant => &$media_types,)+ }
            }
        }
    };
}

formats! {
    /// glTF 2.0, as JSON or as GLB.
    Gltf { ["glTF", "GLB"], ["gltf", "glb"], ["model/gltf+json", "model/gltf-binary"] }
    /// Wavefront OBJ, with its MTL files.
    Obj { ["OBJ"], ["obj"], ["model/obj"] }
    /// STL, as text or binary.
    Stl { ["STL"], ["stl"], ["model/stl"] }
    /// PLY, as text or binary.
    Ply { ["PLY"], ["ply"], ["model/x-ply"] }
    /// 3MF, with the projects of slicers.
    ThreeMf { ["3MF"], ["3mf"], ["model/3mf"] }
    /// FBX, as text or binary. Reading it needs the feature `fbx`.
    Fbx { ["FBX"], ["fbx"], ["model/x-fbx"] }
    /// Collada 1.4 and 1.5.
    Collada { ["Collada"], ["dae"], ["model/vnd.collada+xml"] }
    /// Geomview's Object File Format.
    Off { ["OFF"], ["off"], ["model/x-off"] }
    /// The robots of ROS.
    Urdf { ["URDF"], ["urdf"], ["model/x-urdf"] }
}

/// The text after a UTF-8 byte-order mark, if there is one.
pub fn without_bom(bytes: &[u8]) -> &[u8] {
    bytes.strip_prefix(b"\xef\xbb\xbf").unwrap_or(bytes)
}

impl Format {
    /// The names of all formats, for a message: "glTF, GLB, … or URDF".
    pub fn listed() -> String {
        let names: Vec<_> = Self::ALL.iter().flat_map(|format| format.names()).copied().collect();
        let (last, others) = names.split_last().expect("there are formats");
        format!("{} or {last}", others.join(", "))
    }

    /// The format that an extension names, in any letter case.
    pub fn from_extension(extension: &str) -> Option<Self> {
        let is_named =
            |format: &Self| format.extensions().iter().any(|own| own.eq_ignore_ascii_case(extension));
        Self::ALL.iter().copied().find(is_named)
    }

    /// The format that a path's extension names.
    pub fn from_path(path: impl AsRef<Path>) -> Option<Self> {
        Self::from_extension(path.as_ref().extension()?.to_str()?)
    }

    /// The format that a file's content looks like.
    pub fn from_content(bytes: &[u8]) -> Option<Self> {
        const STL_HEADER: usize = 84;
        /// Room for the comments above a header.
        const HEAD: usize = 1 << 14;

        let head = to_utf8(&bytes[..bytes.len().min(HEAD)]);
        let head = head.trim_ascii_start();
        let starts =
            |word: &str| head.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word));
        let has_element = |tag: &str| starts("<") && head.contains(tag);
        let mut words = Words::new(head.as_bytes(), 0);
        words.start_line();

        let facets = bytes.first_chunk::<STL_HEADER>().and_then(|header| header.last_chunk());
        let stl_size = facets.map(|&count| STL_HEADER as u64 + 50 * u64::from(u32::from_le_bytes(count)));
        let mut lines = without_bom(bytes).split(|byte| b"\r\n".contains(byte));
        let is_vertex = |line: &[u8]| matches!(line.trim_ascii_start(), [b'v', b' ' | b'\t', ..]);
        match () {
            () if stl_size == Some(bytes.len() as u64) || starts("solid") => Some(Self::Stl),
            () if starts("glTF") || starts("{") => Some(Self::Gltf),
            () if starts("ply") => Some(Self::Ply),
            () if starts("PK\x03\x04") => Some(Self::ThreeMf),
            () if starts("Kaydara FBX") || starts("; FBX") => Some(Self::Fbx),
            () if has_element("<COLLADA") => Some(Self::Collada),
            () if has_element("<robot") => Some(Self::Urdf),
            () if crate::off::keyword(words.remaining()).is_some() => Some(Self::Off),
            () if lines.any(is_vertex) => Some(Self::Obj),
            () => None,
        }
    }
}

impl fmt::Display for Format {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.pad(self.names()[0])
    }
}
