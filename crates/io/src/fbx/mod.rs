//! FBX, as text or binary. ufbx parses it, and works out its pivots, materials and animation curves.

mod animation;
mod deformers;
mod material;
mod mesh;
mod numbers;

use std::borrow::Cow;

use foldhash::HashMap;
use rastrum_math::Axis;
use rastrum_scene::{Model, Part};
use ufbx::{AllocatorOpts, CoordinateAxis, ErrorType, ProgressResult, SceneRoot, WarningType};

use self::mesh::Geometry;
use self::numbers::{matrix, transform};
use crate::allowance::Allowance;
use crate::context::Context;
use crate::face_budget::FaceBudget;
use crate::instancing::{Assembler, Distinct, made_once, shift};
use crate::paint::Paint;
use crate::parallel::in_parallel;
use crate::{Cause, text};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let allowance = Allowance::new(bytes.len(), context);
    let scene = parse(bytes, &allowance)?;
    warn_of_gaps(&scene, context);
    let mut assembler = Assembler::new(empty_model(&scene), &allowance);
    add_nodes(&scene, &mut assembler)?;

    // What each node draws: a mesh, and the materials that the node gives it.
    let mut meshes = Distinct::default();
    let mut uses = Distinct::default();
    let mut placements = Vec::new();
    for node in &scene.nodes {
        let Some(mesh) = &node.mesh else { continue };
        allowance.charge::<[usize; 4]>(node.materials.len())?;
        let materials: Vec<_> =
            node.materials.iter().map(|own| uses.index(material::Use::of(own, mesh))).collect();
        placements.push((node, meshes.index(mesh.element.typed_id as usize), materials));
    }

    let recipes: Vec<_> = uses.list.iter().map(|used| used.recipe(&scene, context)).collect();
    let budget = FaceBudget::default();
    let (paints, geometries) = rayon::join(
        || Paint::all(&recipes, context),
        || in_parallel(&meshes.list, |_, &index| Geometry::read(&scene.meshes[index], &budget, &allowance)),
    );
    let paints = paints?;
    let geometries = geometries?;

    let mut shapes = HashMap::default();
    for (node, mesh, materials) in &placements {
        let geometry = &geometries[*mesh];
        let paint = |slot: usize| materials.get(slot).map(|&index| &paints[index]);
        let shape =
            *made_once(&mut shapes, (mesh, materials), || add_shape(geometry, paint, &mut assembler))?;

        let index = node.element.typed_id as usize;
        let origin = shift(geometry.pieces.origin);
        match deformers::skin(node, &origin) {
            Some(skin) => assembler.show_skinned(index, shape, skin)?,
            None => assembler.show(index, shape, matrix(&node.geometry_to_node) * origin)?,
        };
    }

    let materials = paints.into_iter().map(|paint| paint.material).collect();
    Ok(Model { materials, animations: animation::read(&scene, &allowance)?, ..assembler.model })
}

/// ufbx cannot charge as it goes, so each of its two allocators gets half of what is left.
fn allocator(allowance: &Allowance) -> AllocatorOpts {
    let limit = memory_left(allowance.context).min(allowance.total) / 2;
    // To ufbx, 0 is no limit.
    AllocatorOpts {
        memory_limit: usize::try_from(limit).unwrap_or(usize::MAX).max(1),
        ..AllocatorOpts::default()
    }
}

fn memory_left(context: &Context) -> u64 {
    context.options.limits.memory.saturating_sub(context.charged())
}

fn cause_of(error: &ufbx::Error, allowance: &Allowance) -> Cause {
    let context = allowance.context;
    match error.type_ {
        ErrorType::Cancelled => Cause::Interrupted,
        ErrorType::MemoryLimit if allowance.total < memory_left(context) => Cause::Expansion(allowance.total),
        ErrorType::MemoryLimit | ErrorType::OutOfMemory => Cause::Memory(context.options.limits.memory),
        ErrorType::TruncatedFile => Cause::invalid("the FBX data is cut short"),
        // ufbx has no type for this error.
        ErrorType::Unknown if error.description == "Cyclic node hierarchy" => {
            Cause::invalid("the FBX nodes form a cycle")
        }
        ErrorType::Unknown => Cause::invalid("the FBX data is damaged or cut short"),
        _ => Cause::invalid(&error.description).within("it cannot be read as FBX"),
    }
}

fn parse(bytes: &[u8], allowance: &Allowance) -> Result<SceneRoot, Cause> {
    let context = allowance.context;
    let progress = |_: &ufbx::Progress| match context.check_interrupt() {
        Ok(()) => ProgressResult::Continue,
        Err(_) => ProgressResult::Cancel,
    };
    // Left as they are, the options open no other file, and convert neither axes nor units.
    let options = ufbx::LoadOpts {
        temp_allocator: allocator(allowance),
        result_allocator: allocator(allowance),
        progress_cb: ufbx::ProgressCb::Ref(&progress),
        file_format: ufbx::FileFormat::Fbx,
        ignore_embedded: !context.options.textures,
        skip_mesh_parts: true,
        generate_missing_normals: true,
        use_blender_pbr_material: true,
        inherit_mode_handling: ufbx::InheritModeHandling::HelperNodes,
        ..ufbx::LoadOpts::default()
    };

    let decoded = if is_binary(bytes) { None } else { Some(plain_text(bytes, context)?) };
    let bytes = decoded.as_ref().map_or(bytes, |text| text.as_bytes());
    let scene = ufbx::load_memory(bytes, options).map_err(|error| cause_of(&error, allowance))?;
    context.charge::<u8>(scene.metadata.result_memory_used + scene.metadata.temp_memory_used)?;
    Ok(scene)
}

fn is_binary(bytes: &[u8]) -> bool {
    bytes.starts_with(b"Kaydara FBX Binary")
}

/// A text in the one form that ufbx reads: UTF-8, with a line feed to end each comment, and no NUL.
fn plain_text<'a>(bytes: &'a [u8], context: &Context) -> Result<Cow<'a, str>, Cause> {
    let text = text::decode(bytes, context)?;
    if text.contains('\n') && !text.contains('\0') {
        return Ok(text);
    }
    context.charge::<u8>(text.len())?;
    Ok(text.replace(['\r', '\0'], "\n").into())
}

fn warn_of_gaps(scene: &ufbx::Scene, context: &Context) {
    for warning in &scene.metadata.warnings {
        use WarningType::*;
        if matches!(
            warning.type_,
            TruncatedArray | MissingGeometryData | IndexClamped | UnsupportedVersion | BadBase64Content
        ) {
            context.warn(format_args!("the file is inconsistent: {}", warning.description));
        }
    }
    if !scene.nurbs_surfaces.is_empty() {
        context.warn("NURBS surfaces are left out");
    }
    if !scene.cache_deformers.is_empty() {
        context.warn("vertex caches are left out");
    }
}

/// A model with only the file's unit and up axis.
fn empty_model(scene: &ufbx::Scene) -> Model {
    let up = match scene.settings.axes.up {
        CoordinateAxis::PositiveX => Axis::X,
        CoordinateAxis::NegativeX => Axis::NegativeX,
        CoordinateAxis::PositiveY | CoordinateAxis::Unknown => Axis::Y,
        CoordinateAxis::NegativeY => Axis::NegativeY,
        CoordinateAxis::PositiveZ => Axis::Z,
        CoordinateAxis::NegativeZ => Axis::NegativeZ,
    };
    let unit = Some(scene.settings.unit_meters).filter(|metres| metres.is_normal() && *metres > 0.0);
    Model { up, unit, ..Model::default() }
}

/// Each node keeps the index that ufbx gives it.
fn add_nodes(scene: &ufbx::Scene, assembler: &mut Assembler) -> Result<(), Cause> {
    for node in &scene.nodes {
        let index = assembler.add_node(&node.element.name, transform(&node.local_transform), None)?;
        let added = &mut assembler.model.nodes[index];
        added.children = node.children.iter().map(|child| child.element.typed_id as usize).collect();
        added.hidden = !node.visible && can_hide(node);
    }

    // The levels of detail would all stand in one place, and the first is the finest.
    let groups = scene.nodes.iter().filter(|node| node.attrib_type == ufbx::ElementType::LodGroup);
    for coarser in groups.flat_map(|group| group.children.iter().skip(1)) {
        assembler.model.nodes[coarser.element.typed_id as usize].hidden = true;
    }
    Ok(())
}

/// Riggers hide bones to get them out of sight, and do not mean what the bones carry.
fn can_hide(node: &ufbx::Node) -> bool {
    node.bone.is_none()
}

fn add_shape<'a>(
    geometry: &Geometry,
    paint: impl Fn(usize) -> Option<&'a Paint>,
    assembler: &mut Assembler,
) -> Result<usize, Cause> {
    let parts = geometry.pieces.list.iter().zip(&geometry.deformers).map(|(piece, deformers)| Part {
        targets: deformers.targets.clone(),
        influences: deformers.influences.clone(),
        ..Paint::part(paint(piece.look as usize), &piece.mesh)
    });
    let shape = assembler.add_shape(parts.collect())?;
    assembler.allowance.charge::<f32>(geometry.weights.len())?;
    assembler.model.shapes[shape].weights = geometry.weights.clone();
    Ok(shape)
}
