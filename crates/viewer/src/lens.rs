//! Lenses in a window whose size changes.

use rastrum_scene::Lens;

use crate::changes::{Changes, list, round};

/// The lens that shows as much from top to bottom at the size `to` as this one does at `from`.
pub fn resized(lens: Lens, from: [u32; 2], to: [u32; 2]) -> Lens {
    let Lens::Intrinsics { focal, principal } = lens else { return lens };

    let scale = f64::from(to[1]) / f64::from(from[1]);
    let middle = |side: u32| (f64::from(side) - 1.0) / 2.0;
    Lens::Intrinsics {
        focal: focal.map(|focal| focal * scale),
        principal: [0, 1].map(|axis| middle(to[axis]) + (principal[axis] - middle(from[axis])) * scale),
    }
}

/// Sets the options that give a lens, and unsets their rivals.
pub fn write(lens: Lens, changes: &mut Changes) {
    changes.unset(&["fov", "orthographic", "intrinsics"]);
    match lens {
        _ if lens == Lens::default() => {}
        Lens::Perspective { fov } => changes.set("fov", round(fov.to_degrees(), 9)),
        Lens::Orthographic { height } => changes.set("orthographic", height),
        Lens::Intrinsics { focal, principal } => {
            changes.set("intrinsics", list(focal.into_iter().chain(principal).map(|value| round(value, 9))));
        }
    }
}
