//! Wavefront OBJ, with its MTL files.

mod library;
mod map;
mod material;
mod mesh;
mod parse;

use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{Mesh, Topology};
use rastrum_math::Aabb;
use rastrum_scene::{Model, Part};

use self::mesh::{MeshBuilder, Run};
use self::parse::{Chunk, Corner, Statement};
use crate::assembly::{add_object, default_material};
use crate::context::Context;
use crate::{Cause, text};

/// The elements of one object that have the same material and topology.
struct Group<'a> {
    material: &'a str,
    topology: Topology,
    runs: Vec<Run<'a>>,
}

struct Object<'a> {
    name: &'a str,
    groups: Vec<Group<'a>>,
}

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let text = text::decode(bytes);
    let (vertices, chunks) = parse::parse(text.as_bytes(), context)?;
    let mut objects = objects(&chunks, context)?;
    let cloud: Vec<_>;
    if objects.is_empty() && !vertices.positions.is_empty() {
        // The normals of a point cloud go with its positions one for one.
        let has_normals = vertices.normals.len() == vertices.positions.len();
        let corner = |index| Corner {
            position: index,
            uv: Corner::NONE,
            normal: if has_normals { index } else { Corner::NONE },
        };
        cloud = (0..vertices.positions.len() as u32).map(corner).collect();
        let runs = vec![Run { corners: &cloud, corners_each: cloud.len(), smoothing: 0 }];
        objects.push(Object {
            name: "",
            groups: vec![Group { material: "", topology: Topology::Points, runs }],
        });
    }

    let statements = chunks.iter().flat_map(|chunk| &chunk.statements);
    let libraries = statements.filter_map(|statement| match statement {
        Statement::Library(name) => Some(name.as_str()),
        _ => None,
    });
    let used = objects.iter().flat_map(|object| &object.groups).map(|group| group.material).collect();
    let model_size = || vertices.positions.iter().copied().collect::<Aabb>().size().norm();
    let (materials, meshes) = rayon::join(
        || library::materials(libraries.collect(), &used, model_size, context),
        || {
            let mut builder = MeshBuilder::new(&vertices, context);
            objects.iter().map(|object| builder.build(&object.groups)).collect::<Result<Vec<_>, _>>()
        },
    );
    let (materials, meshes) = (materials?, meshes?);

    let defaults = [false, true].map(|has_colors| Arc::new(default_material(has_colors)));
    let mut model = Model { materials: materials.values().cloned().collect(), ..Model::default() };
    for (object, (meshes, origin)) in objects.iter().zip(meshes) {
        let part = |(group, mesh): (&Group, Mesh)| {
            let material =
                materials.get(group.material).unwrap_or(&defaults[usize::from(mesh.colors().is_some())]);
            // Scanners store the same colours both ways, and their product would be too dark.
            let is_textured = material.base_color.map.is_some() && mesh.uvs(0).is_some();
            Part::new(if is_textured { mesh.without_colors() } else { mesh }, material.clone())
        };
        add_object(&mut model, object.name, object.groups.iter().zip(meshes).map(part).collect(), origin);
    }
    Ok(model)
}

/// Sorts the elements into objects, in the order in which they first appear. In a file that has no
/// objects, each group is one.
fn objects<'a>(chunks: &'a [Chunk], context: &Context) -> Result<Vec<Object<'a>>, Cause> {
    let statements =
        || chunks.iter().flat_map(|chunk| chunk.statements.iter().map(move |statement| (chunk, statement)));
    let has_objects = statements().any(|(_, statement)| matches!(statement, Statement::Object(_)));
    let mut objects: Vec<Object> = Vec::new();
    let (mut object_numbers, mut group_numbers) = (Numbering::default(), HashMap::default());
    let (mut material_numbers, mut material) = (Numbering::default(), ("", usize::MAX));
    let (mut name, mut object, mut smoothing) = ("", None, 0);
    for (chunk, statement) in statements() {
        match statement {
            Statement::Object(next) => (name, object) = (next, None),
            Statement::Group(next) if !has_objects => (name, object) = (next, None),
            Statement::Material(next) => material = (next, material_numbers.of(next)),
            Statement::Smoothing(next) => smoothing = *next,
            Statement::Group(_) | Statement::Library(_) => {}
            Statement::Elements { topology, corners_each, corners } => {
                let object = *object
                    .get_or_insert_with(|| if has_objects { objects.len() } else { object_numbers.of(name) });
                if object == objects.len() {
                    objects.push(Object { name, groups: Vec::new() });
                }
                let groups = &mut objects[object].groups;
                let group =
                    *group_numbers.entry((object, material.1, *topology as u8)).or_insert(groups.len());
                if group == groups.len() {
                    context.charge::<(Part, Mesh, Group)>(1)?;
                    groups.push(Group { material: material.0, topology: *topology, runs: Vec::new() });
                }
                let corners = &chunk.corners[corners.clone()];
                groups[group].runs.push(Run { corners, corners_each: *corners_each, smoothing });
            }
        }
    }
    Ok(objects)
}

/// Numbers names in the order in which they first appear.
#[derive(Default)]
struct Numbering<'a>(HashMap<&'a str, usize>);

impl<'a> Numbering<'a> {
    fn of(&mut self, name: &'a str) -> usize {
        let next = self.0.len();
        *self.0.entry(name).or_insert(next)
    }
}
