//! The two kinds of URI in glTF and Collada: embedded data, and the name of a file.

use std::borrow::Cow;

use base64::Engine;
use base64::engine::{DecodePaddingMode, GeneralPurpose, GeneralPurposeConfig};
use percent_encoding::percent_decode_str;

use crate::Cause;
use crate::context::Context;

const BASE64: GeneralPurpose = GeneralPurpose::new(
    &base64::alphabet::STANDARD,
    GeneralPurposeConfig::new()
        .with_decode_padding_mode(DecodePaddingMode::Indifferent)
        .with_decode_allow_trailing_bits(true),
);

/// The most bytes in a file's URI: Linux's longest path, with every byte escaped.
const LONGEST_PATH: usize = 3 * 4096;

/// What a URI stands for.
pub enum Resource<'a> {
    Bytes(Cow<'a, [u8]>),
    File(Cow<'a, str>),
}

impl<'a> Resource<'a> {
    pub fn of(uri: &'a str, context: &Context) -> Result<Self, Cause> {
        let Some((header, payload)) = uri.strip_prefix("data:").and_then(|rest| rest.split_once(',')) else {
            if uri.len() > LONGEST_PATH {
                return Err(Cause::invalid(format_args!("a URI of {} bytes cannot name a file", uri.len())));
            }
            // Many exporters do not escape names, so "100%25.png" may be just that.
            let name = percent_decode_str(uri).decode_utf8_lossy();
            let exists = |name: &str| context.assets.find_image(name, None).is_ok();
            return Ok(Self::File(if name != uri && !exists(&name) && exists(uri) {
                uri.into()
            } else {
                name
            }));
        };
        context.charge::<u8>(payload.len())?;
        Ok(Self::Bytes(if header.ends_with(";base64") {
            BASE64
                .decode(payload)
                .map_err(|error| Cause::invalid(error).within("invalid base64 data"))?
                .into()
        } else {
            percent_decode_str(payload).into()
        }))
    }
}
