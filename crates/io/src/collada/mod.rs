//! Collada 1.4 and 1.5: the nodes, meshes, skins and common materials of one scene.

mod library;
mod material;
mod mesh;
mod nodes;
mod skin;
mod source;

use std::borrow::Cow;

use foldhash::HashMap;
use rastrum_math::Axis;
use rastrum_math::nalgebra::Affine3;
use rastrum_scene::{Model, Skin, Transform};

use self::library::Library;
use self::mesh::{Geometry, Slot};
use self::nodes::{Found, name_of};
use self::skin::{Binding, Skeletons};
use crate::Cause;
use crate::allowance::Allowance;
use crate::context::Context;
use crate::face_budget::FaceBudget;
use crate::instancing::{Assembler, Distinct, made_once, shift};
use crate::paint::Paint;
use crate::parallel::in_parallel;
use crate::surface::Piece;
use crate::text::Fault;
use crate::xml::{self, Element, Tree};

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let text = xml::decode(bytes, context)?;
    let allowance = Allowance::new(bytes.len(), context);
    let model = Tree::parse(&text, "COLLADA", context).and_then(|tree| model(tree.root(), &allowance));
    model.map_err(|fault| fault.located(text.as_bytes()))
}

/// A mesh in a node.
struct Placement<'a> {
    node: usize,
    /// The element that binds its materials and names its skeleton.
    instance: Element<'a>,
    /// An index into the list of meshes.
    mesh: usize,
    skin: Option<Element<'a>>,
}

/// A `<material>`, and what it calls the second texture coordinates of a mesh.
type Bound<'a> = (Element<'a>, Option<Cow<'a, str>>);

fn model<'a>(root: Element<'a>, allowance: &'a Allowance<'a>) -> Result<Model, Fault> {
    let library = Library::new(root, allowance)?;
    let mut assembler = Assembler::new(empty_model(root)?, allowance);
    let found = match scene(root, &library) {
        Some(scene) => nodes::walk(scene, &library, &mut assembler)?,
        None => every_geometry(root, &mut assembler)?,
    };

    let mut meshes = Distinct::default();
    let mut placements = Vec::new();
    for &(node, instance) in &found.instances {
        if let Some((mesh, skin)) = target(instance, &library)? {
            let placement = Placement { node, instance, mesh: meshes.index(mesh), skin };
            library.context.push(&mut placements, placement)?;
        }
    }
    let budget = FaceBudget::default();
    let geometries = in_parallel(&meshes.list, |_, &mesh| mesh::read(mesh, &budget, &library))?;

    // For each placement and each slot of its mesh, an index into the paints.
    let mut bound = Distinct::default();
    let mut choices = Vec::new();
    for Placement { instance, mesh, .. } in &placements {
        let materials = materials(*instance, &geometries[*mesh].slots, &library)?;
        choices.push(Vec::from_iter(materials.into_iter().map(|material| Some(bound.index(material?)))));
    }
    let paints = paints(root, &bound.list, &library)?;

    let has_skins = placements.iter().any(|placement| placement.skin.is_some());
    let skeletons = Skeletons::new(if has_skins { &found.nodes } else { &[] });
    let mut shapes = HashMap::default();
    for (placement, choice) in placements.iter().zip(&choices) {
        let geometry = &geometries[placement.mesh];
        let part =
            |piece: &Piece<usize>| Paint::part(choice[piece.look].map(|index| &paints[index]), &piece.mesh);
        let add_shape = || assembler.add_shape(geometry.pieces.list.iter().map(part).collect());
        let shape = *made_once(&mut shapes, (placement.mesh, choice, placement.skin), add_shape)?;

        if let Some(skin) = placement.skin {
            let binding = Binding::read(skin, &library)?;
            show_skinned(placement, shape, geometry, &binding, &skeletons, &mut assembler)?;
        } else {
            assembler.show(placement.node, shape, shift(geometry.pieces.origin))?;
        }
    }
    Ok(Model { materials: paints.into_iter().map(|paint| paint.material).collect(), ..assembler.model })
}

fn paints<'a>(root: Element, bound: &'a [Bound<'a>], library: &'a Library<'a>) -> Result<Vec<Paint>, Fault> {
    // Blender writes colours in linear light, and the others as they show them.
    let is_linear = root.find("authoring_tool").is_some_and(|tool| tool.text().contains("Blender"));
    let mut recipes = Vec::new();
    for (material, second_set) in bound {
        recipes.push(material::recipe(*material, second_set.as_deref(), is_linear, library)?);
    }
    Ok(Paint::all(&recipes, library.context)?)
}

/// A model with only the document's unit and up axis.
fn empty_model(root: Element) -> Result<Model, Fault> {
    let fact = |name| root.child("asset").and_then(|asset| asset.child(name));
    let up = match fact("up_axis").map(Element::text) {
        Some("X_UP") => Axis::X,
        Some("Z_UP") => Axis::Z,
        _ => Axis::Y,
    };
    let unit = fact("unit").map(|unit| unit.vector("meter")).transpose()?.flatten();
    let unit = unit.map(|[metres]| metres).filter(|metres| metres.is_normal() && *metres > 0.0);
    Ok(Model { up, unit: unit.or(Some(1.0)), ..Model::default() })
}

/// The scene that the document names, or else its first.
fn scene<'a>(root: Element<'a>, library: &Library<'a>) -> Option<Element<'a>> {
    let url = root.child("scene").and_then(|scene| scene.child("instance_visual_scene")?.attribute("url"));
    url.and_then(|url| library.peek("visual_scene", &url)).or_else(|| root.find("visual_scene"))
}

/// For a document without a scene. Each `<geometry>` stands in for an instance of itself.
fn every_geometry<'a>(root: Element<'a>, assembler: &mut Assembler) -> Result<Found<'a>, Cause> {
    let mut found = Found::default();
    for geometry in root.all("library_geometries").flat_map(|library| library.all("geometry")) {
        found.instances.push((assembler.add_node(&name_of(geometry), Transform::default(), None)?, geometry));
    }
    Ok(found)
}

/// The `<mesh>` that an instance draws, and its `<skin>`. A morph is drawn as its base.
fn target<'a>(
    instance: Element<'a>,
    library: &Library<'a>,
) -> Result<Option<(Element<'a>, Option<Element<'a>>)>, Fault> {
    /// More than a skin around a morph is a cycle.
    const MAX_CONTROLLERS: usize = 4;
    let mut url = instance.required(if instance.name == "geometry" { "id" } else { "url" })?;
    let mut skin = None;
    let mut kinds = if instance.name == "instance_controller" {
        ["controller", "geometry"]
    } else {
        ["geometry", "controller"]
    };
    for _ in 0..=MAX_CONTROLLERS {
        let Some(element) = kinds.iter().find_map(|kind| library.peek(kind, &url)) else {
            library.miss("geometry", &url);
            return Ok(None);
        };
        library.allowance.spend::<u8>(element.children().map(|child| child.content.len()).sum())?;
        if element.name == "geometry" {
            let mesh = element.child("mesh");
            if mesh.is_none() {
                library.context.warn(format_args!("geometry \"{url}\" is left out: it is not a mesh"));
            }
            return Ok(mesh.map(|mesh| (mesh, skin)));
        }

        skin = skin.or(element.child("skin"));
        url =
            element.child("skin").map_or_else(|| element.required_child("morph"), Ok)?.required("source")?;
        kinds = ["geometry", "controller"];
    }
    Err(instance.fault("its controllers form a cycle"))
}

/// The material that an instance binds to each slot. Where it binds none, the symbol may be a material's ID.
fn materials<'a>(
    instance: Element<'a>,
    slots: &[Slot],
    library: &Library<'a>,
) -> Result<Vec<Option<Bound<'a>>>, Fault> {
    let all = instance
        .all("bind_material")
        .flat_map(Element::descendants)
        .filter(|one| one.name == "instance_material");
    let bindings: HashMap<_, _> =
        all.filter_map(|binding| Some((binding.attribute("symbol")?, binding))).collect();

    let mut materials = Vec::new();
    for Slot { symbol, second_set } in slots {
        // A lone binding is meant for primitives that name no symbol.
        let lone = bindings.values().next().filter(|_| symbol.is_empty() && bindings.len() == 1);
        let binding = bindings.get(symbol.as_str()).or(lone).copied();
        library.allowance.charge::<u8>(64 + symbol.len())?;
        library.allowance.spend::<u8>(binding.map_or(0, Element::size))?;

        let url = binding.map(|binding| binding.required("target")).transpose()?;
        let material = library.peek("material", url.as_deref().unwrap_or(symbol));
        if let (None, Some(url)) = (material, &url) {
            library.miss("material", url);
        }
        let is_second = |input: &Element| {
            second_set.is_some() && input.index("input_set").is_ok_and(|set| set == *second_set)
        };
        let second = binding
            .and_then(|binding| binding.all("bind_vertex_input").find(is_second)?.attribute("semantic"));
        materials.push(material.map(|material| (material, second)));
    }
    Ok(materials)
}

/// Shows a shape as its skeleton stands, or as it was bound if a joint is missing from the scene.
fn show_skinned(
    placement: &Placement,
    shape: usize,
    geometry: &Geometry,
    binding: &Binding,
    skeletons: &Skeletons,
    assembler: &mut Assembler,
) -> Result<(), Cause> {
    let bound = binding.shape * shift(geometry.pieces.origin);
    let root = skeletons.root(placement.instance);
    let joint = |&(name, inverse_bind): &(&str, Affine3<f64>)| {
        Some((skeletons.joint(name, root)?, inverse_bind * bound))
    };
    let Some(mut joints) = binding.joints.iter().map(joint).collect::<Option<Vec<_>>>() else {
        return assembler.show(placement.node, shape, bound).map(drop);
    };

    for (part, piece) in assembler.model.shapes[shape].parts.iter_mut().zip(&geometry.pieces.list) {
        if part.influences.is_empty() {
            part.influences = binding.weights.influences(&piece.sources, assembler.allowance)?;
        }
    }
    joints.push((placement.node, bound));
    assembler.show_skinned(placement.node, shape, Skin { joints }).map(drop)
}
