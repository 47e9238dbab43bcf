//! The header of a PLY file, which declares what its rows hold.

use crate::context::Context;
use crate::text::{Fault, Words, quoted};

/// The bytes that the tables take for a line of the header, besides its names.
const LINE_COST: usize = 512;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Encoding {
    Text,
    LittleEndian,
    BigEndian,
}

/// A type of number.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Scalar {
    I8,
    U8,
    I16,
    U16,
    I32,
    U32,
    I64,
    U64,
    F32,
    F64,
}

impl Scalar {
    fn parse(name: &[u8], words: &Words) -> Result<Self, Fault> {
        Ok(match &name.to_ascii_lowercase()[..] {
            b"char" | b"int8" => Self::I8,
            b"uchar" | b"uint8" => Self::U8,
            b"short" | b"int16" => Self::I16,
            b"ushort" | b"uint16" => Self::U16,
            b"int" | b"int32" => Self::I32,
            b"uint" | b"uint32" => Self::U32,
            b"int64" => Self::I64,
            b"uint64" => Self::U64,
            b"float" | b"float32" => Self::F32,
            b"double" | b"float64" => Self::F64,
            _ => return Err(words.fault(format_args!("{} is not a type of PLY", quoted(name)))),
        })
    }

    /// In bytes.
    #[inline]
    pub fn size(self) -> usize {
        match self {
            Self::I8 | Self::U8 => 1,
            Self::I16 | Self::U16 => 2,
            Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    pub fn is_float(self) -> bool {
        matches!(self, Self::F32 | Self::F64)
    }
}

pub(super) struct Property {
    /// In lower case.
    pub name: String,
    pub scalar: Scalar,
    /// The type of its length, if it is a list.
    pub length: Option<Scalar>,
}

/// A table: vertices, faces or anything else.
pub(super) struct Element {
    /// In lower case.
    pub name: String,
    pub rows: usize,
    pub properties: Vec<Property>,
}

pub(super) struct Header {
    pub encoding: Encoding,
    pub elements: Vec<Element>,
    /// The images that `comment TextureFile` names.
    pub textures: Vec<String>,
    /// Where the rows start.
    pub end: usize,
}

fn name(word: &[u8]) -> String {
    String::from_utf8_lossy(word).to_ascii_lowercase()
}

impl Header {
    pub fn parse(bytes: &[u8], context: &Context) -> Result<Self, Fault> {
        let mut words = Words::new(bytes, 0);
        if !words.start_line() || name(words.word()) != "ply" {
            return Err(words.fault("the file does not start with \"ply\""));
        }
        words.end_line();
        let has_bare_returns = matches!(words.remaining(), [b'\r', next, ..] if !b"\r\n".contains(next));

        let mut encoding = None;
        let mut elements = Vec::<Element>::new();
        let mut textures = Vec::new();
        while words.start_line() {
            // A byte that is not UTF-8 becomes three, and a name is copied to change its case.
            let mut line = words;
            line.end_line();
            let cost = LINE_COST + 6 * (line.offset() - words.offset());
            context.charge::<u8>(cost).map_err(Fault::of_file)?;

            match name(words.word()).as_str() {
                "format" => encoding = Some(Self::encoding(&mut words)?),
                "element" => {
                    let name = name(words.word());
                    let rows = words.word();
                    let count = str::from_utf8(rows).ok().and_then(|rows| rows.parse().ok());
                    let rows =
                        count.ok_or_else(|| words.fault(format_args!("{} is not a count", quoted(rows))))?;
                    elements.push(Element { name, rows, properties: Vec::new() });
                }
                "property" => {
                    let element =
                        elements.last_mut().ok_or_else(|| words.fault("a property has no element"))?;
                    element.properties.push(Self::property(&mut words)?);
                }
                "comment" if name(words.word()) == "texturefile" => {
                    textures.push(words.rest_of_line().into())
                }
                "end_header" => {
                    let encoding = encoding.ok_or_else(|| words.fault("the header names no format"))?;
                    if encoding == Encoding::Text {
                        return Ok(Self { encoding, elements, textures, end: words.offset() });
                    }
                    words.end_line();
                    // Binary rows may well start with the code of a line feed.
                    let is_crlf = words.remaining().starts_with(b"\r\n") && !has_bare_returns;
                    let end = bytes.len().min(words.offset() + 1 + usize::from(is_crlf));
                    return Ok(Self { encoding, elements, textures, end });
                }
                // Comments, with or without their keyword.
                _ => {}
            }
            words.end_line();
        }
        Err(words.fault("the file ends before \"end_header\""))
    }

    fn encoding(words: &mut Words) -> Result<Encoding, Fault> {
        match name(words.word()).as_str() {
            "ascii" => Ok(Encoding::Text),
            "binary_little_endian" => Ok(Encoding::LittleEndian),
            "binary_big_endian" => Ok(Encoding::BigEndian),
            other => Err(words.fault(format_args!("{} is not a format of PLY", quoted(other.as_bytes())))),
        }
    }

    fn property(words: &mut Words) -> Result<Property, Fault> {
        let mut scalar = words.word();
        let mut length = None;
        if name(scalar) == "list" {
            length = Some(Scalar::parse(words.word(), words)?);
            scalar = words.word();
        }
        Ok(Property { scalar: Scalar::parse(scalar, words)?, length, name: name(words.word()) })
    }
}
