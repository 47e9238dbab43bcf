//! The `<visual>`s of a robot's links.

use std::borrow::Cow;
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{Mesh, shapes};
use rastrum_math::Rgb;
use rastrum_math::nalgebra::{Affine3, Matrix3, Matrix4, Vector3};
use rastrum_scene::{Object, Part};
use rastrum_shading::Material;

use super::files::{self, Files};
use super::origin;
use crate::Cause;
use crate::assembly::default_material;
use crate::context::Context;
use crate::instancing::{Assembler, Distinct, affine, made_once, shift};
use crate::paint::{Paint, Picture, Recipe, Role, bounded, with_opacity};
use crate::parallel::in_parallel;
use crate::text::Fault;
use crate::xml::Element;

/// The sides of a cylinder, and the segments around a sphere.
const SEGMENTS: u32 = 48;

/// What is drawn. Each solid has the size 1, and serves for every size.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Form {
    Box,
    Cylinder,
    Sphere,
    /// An index into the list of files.
    File(usize),
}

struct Visual {
    node: usize,
    form: Form,
    place: Affine3<f64>,
    /// An index into the list of materials.
    material: Option<usize>,
}

fn stretch(factors: [f64; 3]) -> Affine3<f64> {
    affine(Matrix4::new_nonuniform_scaling(&factors.into()))
}

/// Gives each link, whose node has its place among the links, what it shows.
pub(super) fn show(robot: Element, assembler: &mut Assembler) -> Result<(), Fault> {
    let files = Files::new(robot, assembler.allowance.context)?;
    let mut reader = Reader::new(robot, &files);
    let drawn = drawn_element(robot, &files.context);
    for (node, link) in robot.all("link").enumerate() {
        link.all(drawn).try_for_each(|visual| reader.add(node, visual))?;
    }

    let Reader { visuals, materials, paths, names, .. } = reader;
    let recipes: Vec<_> =
        materials.list.iter().map(|&material| recipe(material, &files)).collect::<Result<_, _>>()?;
    let paints = Paint::all(&recipes, &files.context)?;
    let meshes = in_parallel(&paths.list, |index, path| files.read_mesh(&names[index], path))?;

    let mut solids = HashMap::default();
    let mut shapes = HashMap::default();
    for Visual { node, form, place, material } in visuals {
        let add_shapes = || -> Result<Vec<_>, Cause> {
            let paint = material.map(|index| &paints[index]);
            let groups = match form {
                Form::File(index) => parts_of(&meshes[index], paint),
                _ => {
                    let mesh = made_once(&mut solids, form, || solid(form))?;
                    vec![(Affine3::identity(), vec![Paint::part(paint, mesh)])]
                }
            };
            groups.into_iter().map(|(within, parts)| Ok((within, assembler.add_shape(parts)?))).collect()
        };
        for &(within, shape) in made_once(&mut shapes, (form, material), add_shapes)? {
            assembler.show(node, shape, place * within)?;
        }
    }
    assembler.model.materials = paints.into_iter().map(|paint| paint.material).collect();
    Ok(())
}

/// What the links are drawn by. Robots that were made for a simulator may have only shapes to collide with.
fn drawn_element(robot: Element, context: &Context) -> &'static str {
    let has = |name| robot.all("link").flat_map(|link| link.all(name)).any(|one| geometry_of(one).is_some());
    if has("visual") || !has("collision") {
        return "visual";
    }
    context.warn("the robot has no visuals, so its collision shapes are drawn");
    "collision"
}

fn geometry_of(visual: Element) -> Option<Element> {
    visual.child("geometry")?.children().next()
}

fn solid(form: Form) -> Result<Arc<Mesh>, Cause> {
    let mesh = match form {
        Form::Cylinder => shapes::cylinder(1.0, 1.0, SEGMENTS),
        Form::Sphere => shapes::uv_sphere(1.0, SEGMENTS / 2, SEGMENTS),
        _ => shapes::cube(1.0),
    };
    Ok(mesh?.into())
}

/// The parts of a file, in groups that have one place. The robot's paint is for a file without materials.
fn parts_of(mesh: &files::Mesh, paint: Option<&Paint>) -> Vec<(Affine3<f64>, Vec<Part>)> {
    let part = |object: &Object| match object.appearance.material() {
        Some(own) if mesh.has_materials || paint.is_none() => Part::new(object.mesh.clone(), own.clone()),
        _ if object.mesh.colors().is_some() => {
            Paint::part(paint, &Mesh::clone(&object.mesh).without_colors().into())
        }
        _ => Paint::part(paint, &object.mesh),
    };
    // A mesh that numbers its triangles counts them within its own object.
    let go_together = |a: &Object, b: &Object| {
        let is_numbered = a.mesh.primitive_numbers().is_some() || b.mesh.primitive_numbers().is_some();
        a.transform == b.transform && (a.id == b.id || !is_numbered)
    };
    let groups = mesh.scene.objects.chunk_by(go_together);
    groups
        .map(|group| (stretch([mesh.scale; 3]) * group[0].transform, group.iter().map(part).collect()))
        .collect()
}

fn recipe<'a>(material: Element, files: &'a Files) -> Result<Recipe<'a>, Fault> {
    let mut constants =
        Material { name: material.attribute("name").unwrap_or_default().into(), ..default_material(false) };
    if let Some(color) = material.child("color") {
        let numbers: Vec<_> = color.numbers(&color.required("rgba")?).take(5).collect::<Result<_, _>>()?;
        let (&[r, g, b] | &[r, g, b, _]) = &numbers[..] else {
            return Err(color.fault("<color> needs 4 numbers"));
        };
        constants.base_color = Rgb::from([r, g, b].map(|value| bounded(value, 1.0))).to_linear().into();
        constants = with_opacity(constants, numbers.get(3).copied().unwrap_or(1.0));
    }

    let file = material.child("texture").and_then(|texture| texture.attribute("filename"));
    let picture = file.filter(|name| !name.is_empty()).map(|name| {
        let (name, from) = files.locate(&name);
        (Role::Color, Picture { name, from, ..Picture::default() })
    });
    Ok(Recipe { constants, pictures: picture.into_iter().collect() })
}

/// Lists the visuals, and the materials and files that they need.
struct Reader<'a> {
    files: &'a Files<'a>,
    /// The first definition of each material, wherever it stands.
    defined: HashMap<Cow<'a, str>, Element<'a>>,
    visuals: Vec<Visual>,
    materials: Distinct<Element<'a>>,
    paths: Distinct<PathBuf>,
    /// What the robot first calls each of the paths.
    names: Vec<String>,
}

fn is_definition(material: &Element) -> bool {
    material.name == "material" && material.children().any(|child| matches!(child.name, "color" | "texture"))
}

impl<'a> Reader<'a> {
    fn new(robot: Element<'a>, files: &'a Files<'a>) -> Self {
        let mut defined = HashMap::default();
        for material in robot.children().chain(robot.descendants()).filter(is_definition) {
            defined.entry(material.attribute("name").unwrap_or_default()).or_insert(material);
        }
        Self {
            files,
            defined,
            visuals: Vec::new(),
            materials: Distinct::default(),
            paths: Distinct::default(),
            names: Vec::new(),
        }
    }

    fn add(&mut self, node: usize, visual: Element<'a>) -> Result<(), Fault> {
        let Some(geometry) = geometry_of(visual) else { return Ok(()) };
        let origin = origin(visual)?;
        let material = self.material(visual);
        for (form, within) in self.forms(geometry)? {
            let visual = Visual { node, form, place: origin * within, material };
            self.files.context.push(&mut self.visuals, visual)?;
        }
        Ok(())
    }

    fn material(&mut self, visual: Element<'a>) -> Option<usize> {
        let own = visual.child("material")?;
        let name = own.attribute("name").filter(|name| !name.is_empty());
        let definition =
            if is_definition(&own) { Some(own) } else { self.defined.get(name.as_ref()?).copied() };
        if let (None, Some(name)) = (definition, name) {
            self.files
                .context
                .warn(format_args!("material \"{name}\" is left out: the file does not define it"));
        }
        Some(self.materials.index(definition?))
    }

    /// What a geometry is made of, each with its place.
    fn forms(&mut self, geometry: Element<'a>) -> Result<Vec<(Form, Affine3<f64>)>, Fault> {
        let measure = |name| geometry.number(&geometry.required(name)?);
        // Our round shapes stand along y, and those of URDF along z.
        let upright =
            affine(Matrix3::from_columns(&[Vector3::x(), Vector3::z(), -Vector3::y()]).to_homogeneous());
        let ball =
            |radius, height| (Form::Sphere, shift(Vector3::z() * height) * stretch([radius; 3]) * upright);
        let rod = |radius, length| (Form::Cylinder, stretch([radius, radius, length]) * upright);

        Ok(match geometry.name {
            "box" => vec![(Form::Box, stretch(geometry.array(&geometry.required("size")?)?))],
            "sphere" => vec![ball(measure("radius")?, 0.0)],
            "cylinder" => vec![rod(measure("radius")?, measure("length")?)],
            "capsule" => {
                let radius = measure("radius")?;
                let length = measure("length")?;
                vec![rod(radius, length), ball(radius, length / 2.0), ball(radius, -length / 2.0)]
            }
            "mesh" => {
                let name = geometry.required("filename")?.trim().to_owned();
                let index = self.paths.index(self.files.find_mesh(&name)?);
                if index == self.names.len() {
                    self.names.push(name);
                }
                // Simulators also take one number for all axes.
                let scale = geometry.vector("scale").or_else(|fault| {
                    geometry.vector("scale").map(|one| one.map(|[all]| [all; 3])).or(Err(fault))
                })?;
                vec![(Form::File(index), stretch(scale.unwrap_or([1.0; 3])))]
            }
            other => {
                self.files.context.warn(format_args!("a visual is left out: <{other}> is not supported"));
                Vec::new()
            }
        })
    }
}
