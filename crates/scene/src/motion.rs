//! Where the surfaces of a frame were in the one before.

use std::collections::VecDeque;
use std::sync::Arc;

use foldhash::HashMap;
use rastrum_geometry::{PlainVertexShader, Primitives, VertexInput, View, assemble};
use rastrum_math::{
    Barycentrics, Corners, Floats, Packet, Projection, Real, Simd, SimdLevel, Triangles, Vec2, Vec4,
    dispatch_or_trace,
};

use crate::{Appearance, Camera, CameraError, Object, Scene};

/// The frame that optical flow leads back to.
///
/// An object continues the one with its ID; where several share an ID, they pair up in order. One that is
/// new, or whose number of primitives has changed, counts as having stood still.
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
        let mut by_id: HashMap<u32, VecDeque<&Object>> = HashMap::default();
        earlier.objects.iter().for_each(|object| by_id.entry(object.id).or_default().push_back(object));

        let shape = |object: &Object| (object.mesh.topology(), object.mesh.primitive_count());
        let counterpart = |object: &Object| {
            let before = by_id.get_mut(&object.id).and_then(VecDeque::pop_front);
            before.filter(|before| shape(before) == shape(object)).unwrap_or(object).clone()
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
