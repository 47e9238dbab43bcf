//! 3MF, with its extensions for materials and production, and the projects of slicers.

mod build;
mod document;
mod mesh;
mod package;
mod properties;
mod slicers;
mod strokes;
mod textures;

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use rastrum_math::{Axis, Rgb};
use rastrum_scene::{Model, Part};
use rastrum_shading::Material;

use self::build::{Coat, Instance, Solid};
use self::document::{Document, Documents};
use self::mesh::{Geometry, Look, Stack};
use self::package::Package;
use self::properties::{Property, Value};
use self::slicers::Project;
use crate::Cause;
use crate::allowance::Allowance;
use crate::assembly::default_material;
use crate::context::Context;
use crate::instancing::{Assembler, made_once, shift};
use crate::paint::with_opacity;
use crate::parallel::in_parallel;

pub(crate) fn read(bytes: &[u8], context: &Context) -> Result<Model, Cause> {
    let allowance = Allowance::new(bytes.len(), context);
    let package = Package::open(bytes, &allowance)?;
    let root = package.root()?;
    let (documents, project) = rayon::join(|| documents(&root, &package), || Project::read(&package));
    let documents = documents?;
    let project = project?;

    let model = Model { up: Axis::Z, unit: Some(documents[&*root].unit), ..Model::default() };
    let mut assembler = Assembler::new(model, &allowance);
    let (solids, instances) = build::walk(&root, &documents, &project, &mut assembler)?;
    let geometries = in_parallel(&solids, |_, Solid { key: (part, id), object, document, setup }| {
        let volumes = setup.map_or(&[][..], |setup| &setup.volumes);
        mesh::build(object, volumes, &document.properties, context)
            .map_err(|cause| cause.within(format_args!("{part}: object {id}")))
    })?;

    let mut palette =
        Palette { documents: &documents, project: &project, made: HashMap::default(), listed: Vec::new() };
    palette.add_textured(&solids, &geometries, &package)?;
    let mut shapes = HashMap::default();
    for Instance { node, solid, coat } in instances {
        let geometry = &geometries[solid];
        let add_shape = || assembler.add_shape(palette.parts(solids[solid].key.0, geometry, coat));
        let shape = *made_once(&mut shapes, (solid, coat), add_shape)?;
        assembler.show(node, shape, shift(geometry.pieces.origin))?;
    }
    Ok(Model { materials: palette.listed, ..assembler.model })
}

/// Reads the root part, then together all that it names, and so on.
fn documents(root: &str, package: &Package) -> Result<Documents, Cause> {
    let mut documents = Documents::new();
    let mut wanted = vec![Arc::<str>::from(root)];
    while !wanted.is_empty() {
        let read = in_parallel(&wanted, |_, name| {
            package.read_text(name, |text| Document::parse(text, package.allowance.context))
        })?;
        let named: BTreeSet<Arc<str>> = read.iter().flat_map(Document::parts_named).map(Arc::from).collect();
        documents.extend(wanted.into_iter().zip(read));
        wanted = named.into_iter().filter(|name| !documents.contains_key(name)).collect();
    }
    Ok(documents)
}

/// What makes two materials the same. Properties and stacks come with the name of their model part.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Finish<'a> {
    Filament(u32),
    Flat(&'a str, Property),
    VertexColors,
    Textured(&'a str, &'a Stack),
}

/// Makes each material once.
struct Palette<'a> {
    documents: &'a Documents,
    project: &'a Project,
    made: HashMap<Finish<'a>, Arc<Material>>,
    /// Those that the file defines, in the order of their first use.
    listed: Vec<Arc<Material>>,
}

impl<'a> Palette<'a> {
    fn add_textured(
        &mut self,
        solids: &[Solid<'a>],
        geometries: &'a [Geometry],
        package: &Package,
    ) -> Result<(), Cause> {
        let mut seen = HashSet::default();
        let all = solids.iter().zip(geometries);
        let stacks =
            all.flat_map(|(solid, geometry)| geometry.stacks.iter().map(|stack| (solid.key.0, stack)));
        let stacks: Vec<_> = stacks.filter(|&stack| seen.insert(stack)).collect();

        let requests: Vec<_> =
            stacks.iter().map(|&(part, stack)| (stack, &self.documents[part].properties)).collect();
        for ((part, stack), material) in stacks.into_iter().zip(textures::materials(&requests, package)?) {
            let material = Arc::new(material);
            self.listed.push(material.clone());
            self.made.insert(Finish::Textured(part, stack), material);
        }
        Ok(())
    }

    /// The meshes of an object of the model part `part`, each with its material.
    fn parts(&mut self, part: &'a str, geometry: &'a Geometry, coat: Coat<'a>) -> Vec<Part> {
        let finish = |look| match (look, coat.property) {
            (Look::Inherited, Some((part, property))) => Finish::Flat(part, property),
            (Look::Inherited, None) => Finish::Filament(coat.filament),
            (Look::Filament(number), _) => Finish::Filament(number),
            (Look::Flat(property), _) => Finish::Flat(part, property),
            (Look::VertexColors, _) => Finish::VertexColors,
            (Look::Textured(index), _) => Finish::Textured(part, &geometry.stacks[index]),
        };
        geometry
            .pieces
            .list
            .iter()
            .map(|piece| Part::new(piece.mesh.clone(), self.material(finish(piece.look))))
            .collect()
    }

    fn material(&mut self, finish: Finish<'a>) -> Arc<Material> {
        if let Some(material) = self.made.get(&finish) {
            return material.clone();
        }
        let defined = self.defined(finish).map(Arc::new);
        self.listed.extend(defined.clone());
        let material = defined.unwrap_or_else(|| default_material(finish == Finish::VertexColors).into());
        self.made.entry(finish).or_insert(material).clone()
    }

    /// The material of one colour, if the file gives that.
    fn defined(&self, finish: Finish) -> Option<Material> {
        let plain = |name: &str, color: Rgb| Material {
            name: name.into(),
            base_color: color.into(),
            ..default_material(false)
        };
        match finish {
            Finish::Filament(number) => {
                // Slicers fall back on the first filament too.
                let filaments = &self.project.filaments;
                Some(plain(&format!("filament {number}"), *filaments.get(&number).or(filaments.get(&1))?))
            }
            Finish::Flat(part, property) => match self.documents[part].properties.value(property).ok()? {
                Value::Material(name, color) => Some(with_opacity(plain(name, color.rgb()), color.a.into())),
                Value::Color(color) => Some(plain("", color.rgb())),
                Value::Texel { .. } => None,
            },
            Finish::VertexColors | Finish::Textured(..) => None,
        }
    }
}
