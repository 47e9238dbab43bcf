//! The shaders of the examples.

#[path = "../../examples/flag/shader.rs"]
mod flag;
#[path = "../../examples/toon/shader.rs"]
mod toon;

use rastrum_geometry::{PlainVertexShader, shapes};

use super::Sheet;
use super::shot::{RED, Shot, checks};
use crate::demo::props::trefoil;
use crate::{Error, Material, Program, Rgb};

pub fn programs() -> Result<Sheet, Error> {
    let mut sheet = Sheet::new("Shaders of your own", 3);
    let toon = toon::Toon { color: Rgb::new(0.9, 0.3, 0.05), bands: 3.0 };
    sheet.add("toon", Shot::of(340, trefoil()?, Program::new(PlainVertexShader, toon))?.render()?);
    for time in [0.0, 2.5] {
        let banner =
            flag::Banner { picture: checks(6, 64, [RED, Rgb::splat(0.9)])?, sun: [-0.48, 0.36, 0.8].into() };
        let mut shot = Shot::new([340; 2], [2.0, 2.2, 4.9])?.in_studio();
        let cloth = shapes::quad(2.4, 1.5)?.subdivided(6)?;
        shot.put(cloth, Program::new(flag::Wind { time }, banner), [0.1, 0.2, 0.0]);
        shot.put(
            shapes::cylinder(0.04, 4.0, 24)?,
            Material::pbr(Rgb::splat(0.8), 1.0, 0.3),
            [-1.14, -0.9, 0.0],
        );
        sheet.add(format!("flag at time {time}"), shot.render()?);
    }
    Ok(sheet)
}
