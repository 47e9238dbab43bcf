//! Mending what would look wrong if it were drawn just as it is given.

use std::borrow::Cow;
use std::hash::{Hash, Hasher};
use std::sync::{Arc, Weak};

use foldhash::{HashMap, HashSet};
use rastrum_geometry::{Cloud, FittedPlanes, Mesh, Topology, separate_twins};
use rastrum_math::nalgebra::Vector3;
use rastrum_shading::{MaterialShader, Overrides, classic};
use rayon::prelude::*;

use crate::cloud::is_points;
use crate::{OBJECTS_PER_JOB, Object, Scene};

/// Where the light on a bare cloud comes from, with +Y up.
const CLOUD_LIGHT: [f64; 3] = [0.1, 0.6, 0.8];

/// Gives a scene as it is drawn: with one-sided [twins](separate_twins) where a surface is
/// see-through, with shades on clouds that have nothing but positions, and with smooth tangents
/// where a brushed surface has none.
///
/// Keep one from frame to frame. It remembers the meshes that it made for the last scene.
#[derive(Debug, Default)]
pub struct Retoucher {
    twins: Memo<[Vec<MeshKey>; 2], HashMap<MeshKey, Arc<Mesh>>>,
    /// By the bits of the light's direction.
    clouds: Memo<(MeshKey, [u64; 3]), Arc<Mesh>>,
    /// By the set of texture coordinates.
    tangents: Memo<(MeshKey, usize), Arc<Mesh>>,
    found_anything: bool,
}

impl Retoucher {
    /// The scene itself, unless something in it needs mending. Shades and tangents are made only if `lit`.
    pub fn retouch<'a>(&mut self, scene: &'a Scene, lit: bool) -> Cow<'a, Scene> {
        self.twins.age();
        self.clouds.age();
        self.tangents.age();
        let mut scene = Cow::Borrowed(scene);
        let needs_a_look =
            |object| is_see_through(object) || is_bare_cloud(object) || missing_tangents(object).is_some();
        self.found_anything = scene.objects.par_iter().with_min_len(OBJECTS_PER_JOB).any(needs_a_look);
        if self.found_anything {
            if lit {
                self.shade_clouds(&mut scene);
                self.add_tangents(&mut scene);
            }
            self.separate_twins(&mut scene);
        }
        scene
    }

    /// Whether any material of the scene that was last retouched is see-through and passes a test.
    pub fn has_glass(&self, scene: &Scene, overrides: Overrides, test: fn(&MaterialShader) -> bool) -> bool {
        let passes = |object: &Object| {
            object
                .appearance
                .material()
                .is_some_and(|material| test(&object.material_shader(material, overrides)))
        };
        self.found_anything && scene.objects.iter().any(passes)
    }

    /// The parts of a model have the same transform, so only such objects are compared.
    fn separate_twins(&mut self, scene: &mut Cow<Scene>) {
        let place = |object: &Object| object.transform.matrix().map(|value| (value + 0.0).to_bits());
        let see_through = scene.objects.iter().filter(|object| is_see_through(object));
        let mut groups: HashMap<_, _> = see_through.map(|object| (place(object), Vec::new())).collect();
        for (index, object) in scene.objects.iter().enumerate().filter(|(_, object)| is_surface(object)) {
            groups.entry(place(object)).and_modify(|group| group.push(index));
        }

        for group in groups.into_values() {
            let objects = || group.iter().map(|&index| &scene.objects[index]);
            if !objects().any(|object| object.traits().double_sided) {
                continue;
            }
            let mut seen = HashSet::default();
            let meshes = [true, false].map(|searched| {
                let chosen = objects().filter(|object| is_see_through(object) == searched);
                chosen.map(|object| &object.mesh).filter(|mesh| seen.insert(Arc::as_ptr(mesh))).collect()
            });
            let key =
                meshes.each_ref().map(|meshes: &Vec<_>| meshes.iter().copied().map(MeshKey::of).collect());
            let replacements = self.twins.get(key, || without_twins(&meshes));
            if replacements.is_empty() {
                continue;
            }
            for &index in &group {
                if let Some(mesh) = replacements.get(&MeshKey::of(&scene.objects[index].mesh)) {
                    scene.to_mut().objects[index].mesh = mesh.clone();
                }
            }
        }
    }

    fn add_tangents(&mut self, scene: &mut Cow<Scene>) {
        for index in 0..scene.objects.len() {
            let object = &scene.objects[index];
            let Some(set) = missing_tangents(object) else { continue };
            // Without them, each face still gets its own.
            let make =
                || object.mesh.with_generated_tangents(set).map_or_else(|_| object.mesh.clone(), Arc::new);
            let mesh = self.tangents.get((MeshKey::of(&object.mesh), set), make).clone();
            scene.to_mut().objects[index].mesh = mesh;
        }
    }

    fn shade_clouds(&mut self, scene: &mut Cow<Scene>) {
        let light = scene.up.from_y_up() * Vector3::from(CLOUD_LIGHT);
        // Instances share the first one's light.
        let mut lights = HashMap::default();
        for index in 0..scene.objects.len() {
            let object = &scene.objects[index];
            if !is_bare_cloud(object) {
                continue;
            }
            let local = object.transform.matrix().fixed_view::<3, 3>(0, 0).tr_mul(&light);
            let own_light = local.try_normalize(0.0).unwrap_or(light);
            let light = *lights.entry(MeshKey::of(&object.mesh)).or_insert(own_light);
            let key = (MeshKey::of(&object.mesh), light.map(f64::to_bits).into());
            let mesh = self.clouds.get(key, || Arc::new(shaded(&object.mesh, &light))).clone();
            scene.to_mut().objects[index].mesh = mesh;
        }
    }
}

fn is_surface(object: &Object) -> bool {
    object.mesh.topology() == Topology::Triangles
}

fn is_see_through(object: &Object) -> bool {
    if object.appearance.material().is_some_and(|material| material.is_surely_opaque()) {
        return false;
    }
    !object.traits().is_solid() && is_surface(object)
}

/// The set of texture coordinates that a brushed surface needs tangents for, if it has none.
fn missing_tangents(object: &Object) -> Option<usize> {
    let material = object.appearance.material().filter(|material| material.anisotropy.is_some())?;
    let set = MaterialShader::new(material).tangent_set()?;
    (is_surface(object) && object.mesh.tangents().is_none() && object.mesh.uvs(set).is_some()).then_some(set)
}

/// Whether it would be a flat silhouette.
fn is_bare_cloud(object: &Object) -> bool {
    let mesh = &object.mesh;
    is_points(object)
        && mesh.primitive_count() >= Cloud::FEWEST_POINTS
        && mesh.normals().is_none()
        && mesh.colors().is_none()
        && object.appearance.material().is_some_and(|material| !material.has_maps())
}

/// The meshes that have twins, each with the one that replaces it.
fn without_twins(meshes: &[Vec<&Arc<Mesh>>; 2]) -> HashMap<MeshKey, Arc<Mesh>> {
    let [searched, others] =
        meshes.each_ref().map(|meshes| meshes.iter().map(|mesh| &***mesh).collect::<Vec<_>>());
    let results = meshes.iter().flatten().zip(separate_twins(&searched, &others));
    results.filter_map(|(mesh, separated)| Some((MeshKey::of(mesh), Arc::new(separated?)))).collect()
}

/// The cloud with its light as vertex colours.
fn shaded(cloud: &Mesh, light: &Vector3<f64>) -> Mesh {
    let planes = FittedPlanes::new(cloud.positions());
    let color = |&plane: &usize| {
        let shade = classic::two_sided_fill(planes.normals[plane].dot(light) as f32);
        Vector3::repeat(shade).push(1.0)
    };
    cloud.clone().with_colors(planes.of_points.iter().map(color).collect()).expect("every point has a colour")
}

/// Tells a mesh by its address, which it keeps from being used again. It does not keep the vertices.
#[derive(Clone, Debug)]
struct MeshKey(Weak<Mesh>);

impl MeshKey {
    fn of(mesh: &Arc<Mesh>) -> Self {
        Self(Arc::downgrade(mesh))
    }
}

impl PartialEq for MeshKey {
    fn eq(&self, other: &Self) -> bool {
        self.0.ptr_eq(&other.0)
    }
}

impl Eq for MeshKey {}

impl Hash for MeshKey {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.0.as_ptr().hash(state);
    }
}

/// Results that are kept as long as every frame asks for them.
#[derive(Debug)]
struct Memo<K, V> {
    current: HashMap<K, V>,
    previous: HashMap<K, V>,
}

impl<K, V> Default for Memo<K, V> {
    fn default() -> Self {
        Self { current: HashMap::default(), previous: HashMap::default() }
    }
}

impl<K: Eq + Hash, V> Memo<K, V> {
    fn age(&mut self) {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
    }

    fn get(&mut self, key: K, make: impl FnOnce() -> V) -> &V {
        self.current.entry(key).or_insert_with_key(|key| self.previous.remove(key).unwrap_or_else(make))
    }
}
