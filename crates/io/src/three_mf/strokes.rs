//! The filaments that are painted on a triangle in PrusaSlicer, Bambu Studio and OrcaSlicer.
//!
//! A stroke is a tree in hexadecimal digits, read from the last to the first. The low two bits of a digit
//! count the sides that are halved. If there are some, the high two say which corner comes first, and
//! the pieces follow, last first. Otherwise they are the filament, where 3 means that more digits add to it.

use rastrum_math::nalgebra::{Point3, center};

use crate::Cause;
use crate::context::Context;
use crate::text::quoted;

/// Cuts a triangle as a stroke says, and returns each piece with its filament, or 0 for none.
/// The new corners are added to `positions`.
pub(super) fn split(
    stroke: &str,
    triangle: [u32; 3],
    positions: &mut Vec<Point3<f64>>,
    context: &Context,
) -> Result<Vec<([u32; 3], u32)>, Cause> {
    let mut middle = |from: u32, to: u32| {
        let position = center(&positions[from as usize], &positions[to as usize]);
        context.push(positions, position).map(|()| positions.len() as u32 - 1)
    };
    let mut digits = stroke.chars().rev();
    let damaged = || Cause::invalid(format_args!("the paint {} is damaged", quoted(stroke.as_bytes())));
    let mut next = || digits.next().and_then(|digit| digit.to_digit(16)).ok_or_else(damaged);

    let mut pieces = Vec::new();
    let mut pending = vec![triangle];
    while let Some(mut corners) = pending.pop() {
        let digit = next()?;
        let halved_sides = digit & 3;
        if halved_sides == 0 {
            let mut filament = digit >> 2;
            let mut goes_on = filament == 3;
            while goes_on {
                let more = next()?;
                filament = filament.saturating_add(more);
                goes_on = more == 15;
            }
            context.push(&mut pieces, (corners, filament))?;
            continue;
        }

        corners.rotate_left((digit >> 2) as usize % 3);
        let [a, b, c] = corners;
        if halved_sides == 1 {
            let bc = middle(b, c)?;
            pending.extend([[a, b, bc], [bc, c, a]]);
            continue;
        }
        let ab = middle(a, b)?;
        let ca = middle(c, a)?;
        if halved_sides == 2 {
            pending.extend([[a, ab, ca], [ab, b, ca], [b, c, ca]]);
        } else {
            let bc = middle(b, c)?;
            pending.extend([[a, ab, ca], [ab, b, bc], [bc, c, ca], [ab, bc, ca]]);
        }
    }
    Ok(pieces)
}
