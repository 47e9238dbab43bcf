//! Where the surfaces of a frame were in the one before.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{PlainVertexShader, Primitives, Topology, VertexInput, View, assemble};
use rastrum_math::{
    Barycentrics, Corners, Floats, Packet, Projection, Real, Simd, SimdLevel, Triangles, Vec2, Vec4,
    dispatch_or_trace,
};

use crate::{Appearance, Camera, CameraError, Object, Scene};

/// The frame that optical flow leads back to.
///
/// An object continues the one with its ID; where several share an ID, they pair up in order. One that is
/// new, or whose number of primitives has changed, counts as having stood still. So do all of an ID that has
/// gained or lost objects.
#[derive(Clone, Debug)]
pub struct Previous {
    /// What it showed.
    pub scene: Arc<Scene>,
    /// From where.
    pub camera: Camera,
}

/// A scene's objects as an earlier camera saw them.
#[derive(Clone, Debug)]
pub struct Motion {
    /// For each object of the scene.
    counterparts: Vec<Object>,
    view: View,
    /// This frame's and the earlier one's.
    projections: [Projection; 2],
    size: Vec2,
}

/// The memory in which [`Motion`] works on a batch.
#[derive(Default)]
pub struct MotionScratch {
    primitives: Vec<Primitives>,
    triangles: Vec<Triangles>,
    varyings: Corners,
    /// In the earlier clip space.
    corners: Corners<4>,
}

impl Motion {
    /// From an earlier scene and camera to a scene that a projection shows, in pictures of `size` pixels.
    pub fn new(
        (earlier, camera): (&Scene, &Camera),
        scene: &Scene,
        projection: &Projection,
        size: [u32; 2],
    ) -> Result<Self, CameraError> {
        let mut before = by_id(earlier);
        let now = by_id(scene);
        before.retain(|id, objects| now.get(id).is_some_and(|later| later.len() == objects.len()));

        let counterpart = |object: &Object| {
            let earlier = before.get_mut(&object.id).and_then(VecDeque::pop_front);
            earlier.and_then(|earlier| matched(earlier, object)).unwrap_or_else(|| object.clone())
        };
        let earlier_projection = camera.projection(size, [1.0; 2])?;
        Ok(Self {
            counterparts: scene.objects.iter().map(counterpart).collect(),
            view: View::new(&camera.pose, &earlier_projection),
            projections: [*projection, earlier_projection],
            size: size.map(|side| side as f32).into(),
        })
    }

    /// The object that one of the scene's was before.
    pub fn counterpart(&self, object: usize) -> &Object {
        &self.counterparts[object]
    }

    /// Takes a batch of an object's triangles, by their numbers, through its earlier vertex stage.
    pub fn recall(
        &self,
        simd: SimdLevel,
        object: usize,
        input: &VertexInput,
        numbers: &[Packet<i32>],
        scratch: &mut MotionScratch,
    ) {
        let Object { mesh, appearance, transform, .. } = &self.counterparts[object];
        let stage = match appearance {
            Appearance::Program(program) => program.vertex(),
            Appearance::Material(_) => PlainVertexShader::stage(),
        };
        let input = VertexInput { mesh, transforms: self.view.transforms(transform), ..*input };

        let MotionScratch { primitives, triangles, varyings, corners } = scratch;
        assemble(simd, mesh, numbers, primitives);
        triangles.clear();
        stage.shade_triangles(simd, &input, primitives, triangles, varyings);
        corners.set_positions(simd, triangles);
    }

    /// The flow of the fragments of the batch that was [recalled](Self::recall), whose triangles now have the
    /// corners `clip`. It is NaN where the earlier lens could not see in their direction.
    pub fn flow(
        &self,
        simd: SimdLevel,
        clip: &Corners<4>,
        scratch: &MotionScratch,
        fragments: &[Barycentrics],
        flows: &mut [Vec4<Packet>],
    ) {
        dispatch_or_trace!(simd, simd => self.flow_with(simd, [clip, &scratch.corners], fragments, flows));
    }

    #[inline(always)]
    fn flow_with<S: Simd>(
        &self,
        _: S,
        [now, before]: [&Corners<4>; 2],
        fragments: &[Barycentrics],
        flows: &mut [Vec4<Packet>],
    ) {
        for (at, flow) in fragments.iter().zip(flows) {
            // Both places are found in the same way, so what stands still has a flow of exactly zero.
            let (here, _) = self.projections[0].pixel(self.size, now.interpolate::<S, _>(at));
            let (there, was_seen) = self.projections[1].pixel(self.size, before.interpolate::<S, _>(at));
            let step = there - here;

            // Processors differ in the NaN that arithmetic gives.
            let is_known = was_seen & step.dot(step).at_least(0.0);
            let Vec2 { x, y } = Vec2::select(is_known, step, Vec2::splat(Floats::from(f32::NAN)));
            *flow = Vec4::new(x, y, 0.0.into(), 0.0.into()).store();
        }
    }
}

fn by_id(scene: &Scene) -> HashMap<u32, VecDeque<&Object>> {
    let mut objects: HashMap<_, VecDeque<_>> = HashMap::default();
    scene.objects.iter().for_each(|object| objects.entry(object.id).or_default().push_back(object));
    objects
}

/// An earlier object whose primitives have the numbers that they have in the later one, if that can be.
fn matched(earlier: &Object, later: &Object) -> Option<Object> {
    let [before, now] = [&earlier.mesh, &later.mesh];
    if before.topology() != now.topology() {
        return None;
    }

    // The holes in a depth camera's cloud come and go, so points are matched by their vertices.
    let is_same_cloud =
        now.topology() == Topology::Points && before.positions().len() == now.positions().len();
    if is_same_cloud && before.indices() != now.indices() {
        let mesh = before.with_indices(now.indices().to_vec()).ok()?;
        return Some(Object { mesh: mesh.into(), ..earlier.clone() });
    }
    (before.primitive_count() == now.primitive_count()).then(|| earlier.clone())
}
