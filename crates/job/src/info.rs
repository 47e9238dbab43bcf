//! What a model holds.

use std::collections::BTreeSet;
use std::fmt;

use rastrum_geometry::Topology;
use rastrum_io::{Loaded, printable};
use rastrum_scene::{Movement, Pose};
use serde::Serialize;

use crate::Error;

/// The facts about a model. Counts are of the posed scene, with every instance counted.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[allow(missing_docs)]
pub struct Info {
    pub format: String,
    pub objects: usize,
    pub vertices: u64,
    pub triangles: u64,
    pub lines: u64,
    pub points: u64,
    /// Of the posed vertices in use, in the file's own coordinates; none if nothing is drawn.
    pub bounds: Option<Bounds>,
    pub up: String,
    /// The unit of the coordinates, such as "mm", if the file or its format says.
    pub unit: Option<String>,
    pub metres_per_unit: Option<f64>,
    pub lights: usize,
    pub materials: Vec<String>,
    pub variants: Vec<String>,
    pub scenes: Vec<String>,
    pub cameras: Vec<String>,
    pub animations: Vec<Clip>,
    /// Those of a robot's joints that can be given a position.
    pub joints: Vec<FreeJoint>,
    /// The files that were read, the model among them.
    pub files: BTreeSet<String>,
    pub warnings: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Bounds {
    pub min: [f64; 3],
    pub max: [f64; 3],
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Clip {
    pub name: String,
    /// In seconds.
    pub duration: f64,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct FreeJoint {
    pub name: String,
    /// "rad" or "m".
    pub unit: &'static str,
    pub limits: Option<[f64; 2]>,
}

fn unit_name(metres: f64) -> String {
    let common = [
        ("µm", 1e-6),
        ("mm", 0.001),
        ("cm", 0.01),
        ("in", 0.0254),
        ("ft", 0.3048),
        ("m", 1.0),
        ("km", 1000.0),
    ];
    // Many files hold it in single precision.
    let known = common.iter().find(|(_, length)| (metres / length - 1.0).abs() < 1e-6);
    known.map_or_else(|| format!("{} m", metres as f32), |(name, _)| name.to_string())
}

impl Info {
    /// Poses a model and counts what it shows.
    pub fn new(loaded: &Loaded, pose: &Pose) -> Result<Self, Error> {
        let model = &loaded.model;
        let scene = loaded.model.pose(pose)?;
        let meshes = || scene.objects.iter().map(|object| &object.mesh);
        let count = |topology| {
            meshes()
                .filter(|mesh| mesh.topology() == topology)
                .map(|mesh| mesh.primitive_count() as u64)
                .sum()
        };
        let bounds = Some(scene.bounds()).filter(|bounds| !bounds.is_empty());
        let clips = model.animations.iter();
        let free_joints = model.joints.iter().filter(|joint| joint.mimic.is_none()).map(|joint| FreeJoint {
            name: joint.name.clone(),
            unit: if joint.movement == Movement::Turn { "rad" } else { "m" },
            limits: joint.limits,
        });
        Ok(Self {
            format: loaded.format.to_string(),
            objects: scene.objects.len(),
            vertices: meshes().map(|mesh| mesh.positions().len() as u64).sum(),
            triangles: count(Topology::Triangles),
            lines: count(Topology::Lines),
            points: count(Topology::Points),
            bounds: bounds.map(|bounds| Bounds { min: bounds.min.into(), max: bounds.max.into() }),
            up: scene.up.to_string(),
            unit: model.unit.map(unit_name),
            metres_per_unit: model.unit,
            lights: scene.lights.len(),
            materials: model.materials.iter().map(|material| material.name.clone()).collect(),
            variants: model.variants.clone(),
            scenes: model.scenes.iter().map(|scene| scene.name.clone()).collect(),
            cameras: scene.cameras.iter().map(|camera| camera.name.clone()).collect(),
            animations: clips
                .map(|clip| Clip { name: clip.name.clone(), duration: clip.duration() })
                .collect(),
            joints: free_joints.collect(),
            files: loaded.files_read.iter().map(|path| path.display().to_string()).collect(),
            warnings: loaded.warnings.clone(),
        })
    }
}

/// One fact a line, with the file's names made safe to print.
impl fmt::Display for Info {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let mut line =
            |label: &str, value: &dyn fmt::Display| writeln!(out, "{label:12}{}", printable(value));
        line("format", &self.format)?;
        line("objects", &self.objects)?;
        line("vertices", &self.vertices)?;
        line("triangles", &self.triangles)?;
        line("lines", &self.lines)?;
        line("points", &self.points)?;
        if let Some(Bounds { min, max }) = self.bounds {
            // Vertices have seven digits, but a model far from the origin needs more.
            let tidy = |x: f64| if x.abs() < 1e4 { (x as f32).to_string() } else { format!("{x:.3}") };
            line("min", &min.map(tidy).join(","))?;
            line("max", &max.map(tidy).join(","))?;
        }
        line("up", &self.up)?;
        self.unit.iter().try_for_each(|unit| line("unit", unit))?;
        line("lights", &self.lights)?;
        let lists = [
            ("material", &self.materials),
            ("variant", &self.variants),
            ("scene", &self.scenes),
            ("camera", &self.cameras),
        ];
        for (label, names) in lists {
            for (index, name) in names.iter().enumerate() {
                line(label, &format_args!("{index} \"{name}\""))?;
            }
        }
        for (index, Clip { name, duration }) in self.animations.iter().enumerate() {
            line("animation", &format_args!("{index} \"{name}\", {} s", *duration as f32))?;
        }
        for FreeJoint { name, unit, limits } in &self.joints {
            let range = limits.map_or("any".into(), |[least, most]| format!("{least} to {most}"));
            line("joint", &format_args!("\"{name}\", {range} {unit}"))?;
        }
        self.warnings.iter().try_for_each(|warning| line("warning", warning))
    }
}
