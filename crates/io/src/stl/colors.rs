//! The two conventions for a colour in the spare bytes of a binary STL facet.

use rastrum_math::{Rgb, srgb8_to_linear};

/// The bit that says whether the other 15 are a colour.
const FLAG: u16 = 0x8000;
/// What writers that have no colours put in every facet: nothing, the flag alone, all ones, spaces, and
/// the two patterns with which Microsoft's compiler marks memory that was never set.
const FILLERS: [u16; 6] = [0, FLAG, 0xffff, 0x2020, 0xcccc, 0xcdcd];
/// MeshLab writes this grey after `COLOR=`, whatever the model's colours.
const MESHLAB_GRAY: [u8; 3] = [0x7f; 3];

/// How one file's spare bytes are read.
pub(super) struct Convention {
    /// The flag of a facet that has a colour of its own, if any has.
    own_flag: Option<u16>,
    is_red_lowest: bool,
    /// For the other facets.
    plain: Option<Rgb>,
}

fn linear(codes: [u8; 3]) -> Rgb {
    codes.map(srgb8_to_linear).into()
}

impl Convention {
    /// From the 80 bytes of the header and every facet's spare bytes.
    pub fn of(header: &[u8], spares: impl Iterator<Item = u16> + Clone) -> Self {
        let after = |word: &[u8]| memchr::memmem::find(header, word).map(|at| &header[at + word.len()..]);
        let is_filler = FILLERS.iter().any(|&filler| spares.clone().all(|spare| spare == filler));
        let (own_flag, is_red_lowest, plain) = match after(b"COLOR=").and_then(<[u8]>::first_chunk) {
            // MeshLab follows Materialise, but sets the flag where that clears it.
            Some(&MESHLAB_GRAY)
                if after(b"MATERIAL=").is_some()
                    && spares.clone().all(|spare| spare >= FLAG || spare == 0) =>
            {
                (Some(FLAG), true, None)
            }
            // Materialise Magics
            Some(&whole) => (Some(0), true, Some(linear(whole))),
            // VisCAM and SolidView
            None => ((!is_noise(spares)).then_some(FLAG), false, None),
        };
        Self { own_flag: own_flag.filter(|_| !is_filler), is_red_lowest, plain }
    }

    /// The colour of a facet, if the file gives it one.
    pub fn color(&self, spare: u16) -> Option<Rgb> {
        if self.own_flag != Some(spare & FLAG) {
            return self.plain;
        }
        let [low, green, high] = [0, 5, 10].map(|shift| (((spare >> shift & 31) * 255 + 15) / 31) as u8);
        Some(linear(if self.is_red_lowest { [low, green, high] } else { [high, green, low] }))
    }
}

/// A writer of colours marks the facets without one alike. Counters and stray memory take many values.
fn is_noise(spares: impl Iterator<Item = u16>) -> bool {
    const MOST_MARKS: usize = 3;
    let mut marks = Vec::new();
    spares.filter(|spare| spare & FLAG == 0).any(|spare| {
        if !marks.contains(&spare) {
            marks.push(spare);
        }
        marks.len() > MOST_MARKS
    })
}
