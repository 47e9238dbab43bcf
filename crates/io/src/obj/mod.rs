//! Wavefront OBJ, with its MTL files.

mod exporter;
mod library;
mod map;
mod material;
mod mesh;
mod objects;
mod palette;
mod parse;
mod roughness;
mod slot;
mod textures;

use rastrum_math::Aabb;
use rastrum_scene::Model;

use self::library::Wanted;
use self::mesh::MeshBuilder;
use self::objects::{Object, objects};
use self::palette::Palette;
use self::parse::{Chunk, Corner, Statement, Vertices};
use crate::assembly::add_object;
use crate::context::Context;
use crate::costs::charge_part;
use crate::{Cause, text};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let text = text::decode(bytes, context)?;
    let (vertices, chunks) = parse::parse(text.as_bytes(), context)?;
    let mut objects = objects(&chunks, context)?;
    let cloud;
    if objects.is_empty() && !vertices.positions.is_empty() {
        charge_part(context)?;
        cloud = every_vertex(&vertices, context)?;
        objects.push(Object::cloud(&cloud));
    }

    let (palette, meshes) = rayon::join(
        || palette(&text, &vertices, &chunks, &objects, context),
        || {
            let mut builder = MeshBuilder::new(&vertices, context)?;
            objects.iter().map(|object| builder.build(object)).collect::<Result<Vec<_>, _>>()
        },
    );
    let palette = palette?;

    let mut model = Model { materials: palette.materials(), ..Model::default() };
    for (object, (meshes, origin)) in objects.iter().zip(meshes?) {
        let parts = object.groups.iter().zip(meshes).map(|(group, mesh)| palette.part(group.material, mesh));
        add_object(&mut model, object.name, parts.collect(), origin, context)?;
    }
    Ok(model)
}

/// The corners of a point cloud, whose normals go with its positions one for one.
fn every_vertex(vertices: &Vertices, context: &Context) -> Result<Vec<Corner>, Cause> {
    let has_normals = vertices.normals.len() == vertices.positions.len();
    let corner = |index| Corner {
        position: index,
        uv: Corner::NONE,
        normal: if has_normals { index } else { Corner::NONE },
    };
    context.collect((0..vertices.positions.len() as u32).map(corner))
}

/// Reads the materials that the objects use.
fn palette(
    text: &str,
    vertices: &Vertices,
    chunks: &[Chunk],
    objects: &[Object],
    context: &Context,
) -> Result<Palette, Cause> {
    let statements = || chunks.iter().flat_map(|chunk| &chunk.statements);
    let libraries = statements().filter_map(|statement| match statement {
        Statement::Library(line) => Some(&**line),
        _ => None,
    });
    let used = || objects.iter().flat_map(|object| &object.groups).map(|group| group.material);
    let is_lone = !statements().any(|statement| matches!(statement, Statement::Material(_)));
    let wanted = if is_lone { Wanted::Lone } else { Wanted::Named(used().collect()) };
    if let Wanted::Named(names) = &wanted {
        names.iter().for_each(|name| text::check_name("a material", name, context));
    }

    let mut definitions = library::definitions(libraries, &wanted, text, context)?;
    textures::read_images(&mut definitions, context)?;
    let model_size = || vertices.positions.iter().copied().collect::<Aabb>().size().norm();
    Ok(Palette::new(definitions, is_lone, &vertices.colors, model_size))
}
