//! Walks from the items of the build down through their components.

use foldhash::HashMap;
use rastrum_scene::Transform;

use super::document::{Document, Documents, Object, Placement};
use super::mesh::flat_property;
use super::properties::Property;
use super::slicers::{Project, Role, Setup};
use crate::Cause;
use crate::instancing::{Assembler, Lineage};

/// The name of a model part, and the ID of an object in it.
pub(super) type Key<'a> = (&'a str, u32);

/// What gives a colour to the triangles that have none.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Coat<'a> {
    /// With the model part that defines it.
    pub property: Option<(&'a str, Property)>,
    pub filament: u32,
}

/// An object that has a mesh.
pub(super) struct Solid<'a> {
    pub key: Key<'a>,
    pub object: &'a Object,
    pub document: &'a Document,
    pub setup: Option<&'a Setup>,
}

/// A node that shows a solid.
pub(super) struct Instance<'a> {
    pub node: usize,
    pub solid: usize,
    pub coat: Coat<'a>,
}

/// A placement that is still to be looked at.
struct Visit<'a> {
    placement: &'a Placement,
    /// The model part that it is written in.
    part: &'a str,
    parent: Option<usize>,
    depth: usize,
    coat: Coat<'a>,
    /// What the slicer says of it as a part of its parent.
    role: Option<&'a Role>,
}

/// The items that are printed. A project in which none is shows them all.
fn items<'a>(root: &'a str, build: &'a [Placement]) -> Vec<Visit<'a>> {
    let any_is_printable = build.iter().any(|item| item.is_printable);
    let coat = Coat { property: None, filament: 1 };
    let shown = build.iter().filter(|item| item.is_printable == any_is_printable);
    shown.map(|placement| Visit { placement, part: root, parent: None, depth: 0, coat, role: None }).collect()
}

/// Adds a node for each item and component, and returns the solids and where they stand.
pub(super) fn walk<'a>(
    root: &'a str,
    documents: &'a Documents,
    project: &'a Project,
    assembler: &mut Assembler,
) -> Result<(Vec<Solid<'a>>, Vec<Instance<'a>>), Cause> {
    let mut solids = Vec::new();
    let mut solid_indices = HashMap::default();
    let mut instances = Vec::new();
    let mut lineage = Lineage::default();

    let mut pending = items(root, &documents[root].build);
    pending.reverse();
    while let Some(Visit { placement, part, parent, depth, coat, role }) = pending.pop() {
        let part = placement.part.as_deref().unwrap_or(part);
        let id = placement.object;
        let document = &documents[part];
        let missing = || Cause::invalid(format_args!("{part}: there is no object {id}"));
        let object = document.objects.get(&id).ok_or_else(missing)?;
        if !lineage.enter((part, id), depth) {
            return Err(Cause::invalid(format_args!("{part}: object {id} is a component of itself")));
        }
        assembler
            .allowance
            .spend::<Visit>(1 + object.settings.len() + object.components.len() + part.len())?;

        let setup = project.setups.get(&id).filter(|_| part == root && role.is_none());
        let in_cura = Role::in_cura(object);
        let is_unused = object.is_other && role.is_none() && depth > 0;
        let role = role.or(setup.map(|setup| &setup.role)).unwrap_or(&in_cura);
        if role.is_modifier || is_unused {
            continue;
        }

        let name = role.name.as_ref().unwrap_or(&object.name);
        let node = assembler.add_node(name, Transform::Matrix(placement.transform), parent)?;
        let coat = Coat {
            property: flat_property(object, &document.properties).map(|own| (part, own)).or(coat.property),
            filament: if role.filament == 0 { coat.filament } else { role.filament },
        };
        if !(object.triangles.is_empty() && object.beams.is_empty()) {
            let solid = *solid_indices.entry((part, id)).or_insert(solids.len());
            if solid == solids.len() {
                solids.push(Solid { key: (part, id), object, document, setup });
            }
            instances.push(Instance { node, solid, coat });
        }

        for (place, placement) in object.components.iter().enumerate().rev() {
            let role = setup.and_then(|setup| setup.component(placement.object, place));
            pending.push(Visit { placement, part, parent: Some(node), depth: depth + 1, coat, role });
        }
    }
    Ok((solids, instances))
}
