//! What slicers keep beside the model: which parts are printed, and in which filaments.

use std::collections::BTreeMap;
use std::ops::RangeInclusive;

use rastrum_math::{Rgb, parse_srgb_hex};
use serde::Deserialize;

use super::document::Object;
use super::package::Package;
use crate::Cause;
use crate::text::{self, Fault};
use crate::xml::{Element, Tree};

const BAMBU_OBJECTS: &str = "metadata/model_settings.config";
const BAMBU_SETTINGS: &str = "metadata/project_settings.config";
const PRUSA_OBJECTS: &str = "metadata/slic3r_pe_model.config";
const PRUSA_SETTINGS: &str = "metadata/slic3r_pe.config";

/// The settings that make an object of Cura's a modifier or a support blocker.
const CURA_MODIFIERS: [&str; 3] = ["infill_mesh", "cutting_mesh", "anti_overhang_mesh"];

/// What a slicer says of an object, or of a part of one.
#[derive(Default)]
pub(super) struct Role {
    pub name: Option<String>,
    /// Counted from 1. With 0, that of the object above counts.
    pub filament: u32,
    /// Whether it only changes how other parts are printed.
    pub is_modifier: bool,
}

#[derive(Default)]
pub(super) struct Setup {
    pub role: Role,
    /// Bambu Studio's parts, which are components: each by its object's ID, and its place among the parts.
    components: BTreeMap<(u32, usize), Role>,
    /// PrusaSlicer's parts, which are runs of the object's own triangles, in order.
    pub volumes: Vec<(RangeInclusive<usize>, Role)>,
}

#[derive(Default)]
pub(super) struct Project {
    /// The colour of each filament, by its number.
    pub filaments: BTreeMap<u32, Rgb>,
    /// By the ID of an object in the root part.
    pub setups: BTreeMap<u32, Setup>,
}

impl Role {
    fn read(element: Element) -> Self {
        let value = |key: &str| {
            let entry =
                element.all("metadata").find(|entry| entry.attribute("key").is_some_and(|own| own == key));
            entry?.attribute("value")
        };
        let kind =
            element.attribute("subtype").or_else(|| value("volume_type")).or_else(|| value("part_type"));
        let is_printed = kind.is_none_or(|kind| matches!(&*kind, "normal_part" | "ModelPart"));
        Self {
            name: value("name").map(Into::into),
            filament: value("extruder").and_then(|number| number.parse().ok()).unwrap_or(0),
            is_modifier: !is_printed || value("modifier").is_some_and(|flag| flag == "1"),
        }
    }

    /// Cura keeps its settings in the object itself.
    pub fn in_cura(object: &Object) -> Self {
        let value = |key: &str| object.settings.iter().find(|entry| entry.0 == key).map(|entry| &entry.1);
        let is_set = |key: &&str| value(key).is_some_and(|flag| flag.eq_ignore_ascii_case("true"));
        let extruder = value("extruder_nr").and_then(|number| number.parse::<u16>().ok());
        Self {
            name: None,
            filament: extruder.map_or(0, |from_zero| u32::from(from_zero) + 1),
            is_modifier: CURA_MODIFIERS.iter().any(is_set),
        }
    }
}

impl Setup {
    fn read(object: Element) -> Result<Self, Fault> {
        let mut setup = Self { role: Role::read(object), ..Self::default() };
        for (place, part) in
            object.children().filter(|child| matches!(child.name, "part" | "volume")).enumerate()
        {
            if let (Some(first), Some(last)) = (part.index("firstid")?, part.index("lastid")?) {
                setup.volumes.push((first as usize..=last as usize, Role::read(part)));
            } else if let Some(id) = part.index("id")? {
                setup.components.insert((id, place), Role::read(part));
            }
        }
        setup.volumes.sort_by_key(|volume| *volume.0.start());
        Ok(setup)
    }

    /// That of the component at a place in its list. One mesh may be there twice, in different roles.
    pub fn component(&self, id: u32, place: usize) -> Option<&Role> {
        let any = || self.components.range((id, 0)..=(id, usize::MAX)).next().map(|entry| entry.1);
        self.components.get(&(id, place)).or_else(any)
    }
}

impl Project {
    pub fn read(package: &Package) -> Result<Self, Cause> {
        let context = package.allowance.context;
        let setups = |text: &str| {
            let tree = Tree::parse(text, "config", context)?;
            context.charge::<[u8; 4]>(text.len())?;
            tree.root()
                .all("object")
                .map(|object| Ok((object.required_index("id")?, Setup::read(object)?)))
                .collect()
        };
        let objects = [BAMBU_OBJECTS, PRUSA_OBJECTS].into_iter().find(|name| package.has(name));
        let setups = objects.map(|name| package.read_text(name, setups)).transpose()?.unwrap_or_default();

        let filaments = match () {
            () if package.has(BAMBU_SETTINGS) => bambu_filaments(package),
            () if package.has(PRUSA_SETTINGS) => prusa_filaments(package),
            () => cura_filaments(package),
        };
        let filaments = match filaments {
            Err(Cause::Invalid(reason)) => {
                context.warn(format_args!("the colours of the filaments are left out: {reason}"));
                BTreeMap::new()
            }
            other => other?,
        };
        Ok(Self { filaments, setups })
    }
}

/// No printer has more filaments.
const MAX_FILAMENTS: u32 = 1024;

fn numbered<'a>(colors: impl Iterator<Item = &'a str>) -> BTreeMap<u32, Rgb> {
    let color = |text: &str| Some(parse_srgb_hex(text.trim().trim_matches('"'))?.rgb());
    (1..=MAX_FILAMENTS).zip(colors).filter_map(|(number, text)| Some((number, color(text)?))).collect()
}

fn bambu_filaments(package: &Package) -> Result<BTreeMap<u32, Rgb>, Cause> {
    #[derive(Deserialize)]
    struct Settings {
        #[serde(default)]
        filament_colour: Vec<String>,
    }

    package.read_text(BAMBU_SETTINGS, |text| {
        // An empty string and its comma become a `String`, in a list that doubles.
        package.allowance.context.charge::<[u8; 16]>(text.len())?;
        let settings: Settings = serde_json::from_str(text).map_err(Cause::invalid)?;
        Ok(numbered(settings.filament_colour.iter().map(String::as_str)))
    })
}

/// The value of the first `key = value` line with this key.
fn setting<'a>(text: &'a str, key: &str) -> Option<&'a str> {
    let mut pairs = text.lines().filter_map(|line| line.trim_start_matches([';', ' ']).split_once('='));
    pairs.find(|pair| pair.0.trim() == key).map(|pair| pair.1.trim())
}

/// An extruder's own colour goes before its filament's.
fn prusa_filaments(package: &Package) -> Result<BTreeMap<u32, Rgb>, Cause> {
    package.read_text(PRUSA_SETTINGS, |text| {
        let colors = |key| numbered(setting(text, key).unwrap_or_default().split(';'));
        Ok(colors("filament_colour").into_iter().chain(colors("extruder_colour")).collect())
    })
}

/// Each extruder names a material, followed by its printer and nozzle, and the material has a colour.
fn cura_filaments(package: &Package) -> Result<BTreeMap<u32, Rgb>, Cause> {
    /// The material's key in an extruder's stack of settings.
    const MATERIAL: &str = "4";
    let context = package.allowance.context;
    let named = |ending| {
        let names = package
            .names()
            .filter_map(move |name| Some((name, name.strip_prefix("cura/")?.strip_suffix(ending)?)));
        names.take(MAX_FILAMENTS as usize)
    };
    let materials: Vec<_> = named(".xml.fdm_material").collect();

    let mut filaments = BTreeMap::new();
    for (extruder, _) in named(".extruder.cfg") {
        let bytes = package.read(extruder)?;
        let stack = text::decode(&bytes, context)?;
        let position = setting(&stack, "position").and_then(|number| number.parse::<u16>().ok());
        let wanted = setting(&stack, MATERIAL).unwrap_or_default().to_lowercase();
        let material =
            materials.iter().filter(|(_, id)| wanted.starts_with(id)).max_by_key(|(_, id)| id.len());
        let (Some(position), Some((material, _))) = (position, material) else { continue };

        let color = package.read_text(material, |text| {
            let tree = Tree::parse(text, "fdmmaterial", context)?;
            Ok(tree.root().find("color_code").and_then(|code| parse_srgb_hex(code.text())))
        })?;
        filaments.extend(color.map(|color| (u32::from(position) + 1, color.rgb())));
    }
    Ok(filaments)
}
