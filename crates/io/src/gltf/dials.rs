//! The numbers of materials, lights and cameras that animations change.

use std::collections::BTreeMap;

use rastrum_scene::{Adjustable, Model};

use super::data::{Data, Step};
use super::lists::item;
use super::makers::maker;
use super::maps::Palette;
use super::material_json::Material;
use super::nodes::Kept;
use super::pointer::{Owner, changed};
use crate::Cause;

/// The bytes of a maker's copy of the JSON, and of what it makes for two poses, apart from their maps.
const MAKER: u64 = 6144;
/// The same for each of those maps.
const MAP: u64 = 512;
/// The work of writing out an owner's JSON and reading it back, in bytes of the allowance.
const REWRITING: usize = 4096;
/// As many as the widest dial has.
const ONES: &[f64] = &[1.0; 4];

/// What has dials, in the order of [`Model::adjustables`].
#[derive(Default)]
pub struct Dials {
    panels: Vec<Panel>,
    places: BTreeMap<Owner, usize>,
}

/// The dials of one owner.
struct Panel {
    owner: Owner,
    /// The path of each, and the count of its numbers.
    dials: Vec<(String, usize)>,
}

impl Dials {
    /// The index of the owner's adjustable and the number of the dial, unless the path leads nowhere.
    pub fn dial(
        &mut self,
        owner: Owner,
        path: &str,
        width: usize,
        data: &Data,
    ) -> Result<Option<[usize; 2]>, Cause> {
        data.spend::<Step>(REWRITING)?;
        if !takes(owner, path, &vec![1.0; width], data)? {
            return Ok(None);
        }

        let place = *self.places.entry(owner).or_insert(self.panels.len());
        if place == self.panels.len() {
            data.context.charge_bytes(MAKER)?;
            self.panels.push(Panel { owner, dials: Vec::new() });
        }
        let dials = &mut self.panels[place].dials;
        let number = dials.iter().position(|dial| dial.0 == path).unwrap_or(dials.len());
        if number == dials.len() {
            dials.push((path.into(), width));
        }
        Ok(Some([place, number]))
    }

    /// Each animated material with those factors at 1, where it has every map and layer that it can get.
    pub fn turned_up(&self, materials: &[Material]) -> BTreeMap<usize, Material> {
        let turned_up = |panel: &Panel| {
            let Owner::Material(index) = panel.owner else { return None };
            let factors = panel.dials.iter().filter(|(path, _)| !path.contains("KHR_texture_transform"));
            let ones = factors.filter_map(|(path, width)| Some((path.as_str(), ONES.get(..*width)?)));
            Some((index, changed(&materials[index], ones).ok()??))
        };
        self.panels.iter().filter_map(turned_up).collect()
    }

    /// One for each owner, for a model that has its materials, lights and cameras.
    pub fn adjustables(
        &self,
        model: &Model,
        kept: &Kept,
        palette: &Palette,
        data: &Data,
    ) -> Result<Vec<Adjustable>, Cause> {
        let document = data.document;
        let adjustable = |panel: &Panel| {
            let paths: Vec<_> = panel.dials.iter().map(|(path, _)| path.clone()).collect();
            Ok(match panel.owner {
                Owner::Material(index) => {
                    let maps = palette.maps(index)?;
                    data.context.charge_bytes(MAP * maps.len() as u64)?;
                    let name = &model.materials[index].name;
                    Adjustable::Material(index, maker(name, &document.materials[index], paths, maps)?)
                }
                Owner::Light(index) => {
                    let json = &document.extensions.lights.lights[index];
                    let index = kept.lights[index].expect("only usable lights have dials");
                    Adjustable::Light(index, maker("", json, paths, BTreeMap::new())?, 1.0)
                }
                Owner::Camera(index) => {
                    let json = &document.cameras[index];
                    let index = kept.cameras[index].expect("only usable cameras have dials");
                    let name = &model.cameras[index].name;
                    Adjustable::Camera(index, maker(name, json, paths, BTreeMap::new())?)
                }
            })
        };
        self.panels.iter().map(adjustable).collect()
    }
}

/// Whether a path leads anywhere. It is an error if what is there cannot be these numbers.
fn takes(owner: Owner, path: &str, numbers: &[f64], data: &Data) -> Result<bool, Cause> {
    let document = data.document;
    let change = [(path, numbers)];
    Ok(match owner {
        Owner::Material(index) => changed(item("material", &document.materials, index)?, change)?.is_some(),
        Owner::Light(index) => {
            let light = item("light", &document.extensions.lights.lights, index)?;
            light.convert().is_ok() && changed(light, change)?.is_some()
        }
        Owner::Camera(index) => {
            let camera = item("camera", &document.cameras, index)?;
            camera.convert().is_ok() && changed(camera, change)?.is_some()
        }
    })
}
