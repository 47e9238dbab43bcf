//! The vertex stage: one corner for the rasteriser, or a whole triangle for a fragment.

use rastrum_geometry::{Primitives, Topology, VertexInput, VertexStage, assemble};
use rastrum_math::trace::{self, Port, Traced, Words};
use rastrum_math::{Corners, DepthRange, Ints, Mask, Real, Triangles, Vec2, Vec4};
use rastrum_pipeline::PassPicture;
use rastrum_pipeline::plan::{Draw, Placement};
use rastrum_raster::{MAX_SIDE, Visibility};

use super::{Lane, Scratch, TRACED, connect, write, write_from};
use crate::depth::PlacingScale;

/// The entries of the matrices in [`Transforms`](rastrum_geometry::Transforms).
pub const TRANSFORM_WORDS: usize = 16 + 12 + 9 + 9;

/// Whether a draw's vertex stage only multiplies by its transforms, so that one recording serves all objects
/// that have its mesh. Discs, and users' shaders, may compute with them while they are recorded.
pub fn is_shared(picture: &PassPicture, draw: &Draw) -> bool {
    let object = picture.culler.object(draw);
    object.appearance.material().is_some() && object.mesh.point_radius().is_none()
}

/// The triangle that the port `triangle` names.
pub struct Triangle<'a> {
    pub input: VertexInput<'a>,
    pub primitives: Vec<Primitives>,
    placement: Placement,
}

/// Its corners in clip space.
pub struct Shaded {
    /// As the vertex shader put them.
    pub clip: Triangles,
    /// As they lie in the picture, which differs in UV space.
    pub located: Triangles,
}

impl<'a> Triangle<'a> {
    pub fn new(picture: &PassPicture<'a>, draw: &Draw) -> Self {
        let mut input = picture.culler.vertex_input(draw);
        if is_shared(picture, draw) {
            connect("transforms", input.transforms.entries_mut());
        }
        let number: Ints<Traced> = trace::input(Port::new("triangle"));
        let mut primitives = Vec::new();
        assemble(TRACED, input.mesh, &[number.store()], &mut primitives);
        Self { input, primitives, placement: draw.placement }
    }

    pub fn number(&self) -> Ints<Traced> {
        self.primitives[0].numbers.load()
    }

    /// Without `varyings`, only the positions are worked out.
    pub fn shade(&self, stage: &dyn VertexStage, varyings: Option<&mut Corners>) -> Shaded {
        let mut triangles = Vec::new();
        match varyings {
            Some(varyings) => {
                varyings.first_triangle().for_each(|number| *number = 0.0);
                stage.shade_triangles(TRACED, &self.input, &self.primitives, &mut triangles, varyings);
            }
            None => stage.project(TRACED, &self.input, &self.primitives, &mut triangles),
        }
        let clip = triangles[0];
        if self.placement == Placement::Unwrapped {
            self.input.mesh.unwrap(TRACED, &self.primitives, &mut triangles);
        }
        Shaded { clip, located: triangles[0] }
    }
}

/// Where the rasteriser gets the corner that the port `corner` names.
pub fn place(picture: &PassPicture, draw: &Draw, scratch: &mut Scratch) {
    let depths = PlacingScale::read();
    let mut triangle = Triangle::new(picture, draw);
    let mesh = triangle.input.mesh;
    let corner: Ints<Traced> = trace::input(Port::new("corner"));
    let is_first = corner.equals(0);
    let is_second = corner.equals(1);

    // Where a corner does not depend on the others, it is turned to the front, and only that one is read.
    let is_painter = picture.rasterizer.visibility == Visibility::Painter;
    let is_alone =
        mesh.topology() == Topology::Triangles && draw.placement == Placement::Projected && !is_painter;
    if is_alone {
        let vertices = &mut triangle.primitives[0].vertices;
        let before = vertices.map(|vertex| vertex.load::<Traced>());
        *vertices = [0, 1, 2].map(|first| {
            let [a, b, c] = [0, 1, 2].map(|step| before[(first + step) % 3]);
            Ints::select(is_first, a, Ints::select(is_second, b, c)).store()
        });
    }

    // With varyings, a disc stays the square round it, out of which its coverage cuts it.
    let varyings = mesh.point_radius().map(|_| &mut scratch.varyings);
    let located = triangle.shade(picture.culler.vertex_stage(draw), varyings).located;
    let corners = located.load::<Traced>();
    let [a, b, c] = if mesh.topology() == Topology::Lines { from_leftmost(corners) } else { corners };
    let point = if is_alone { a } else { Vec4::select(is_first, a, Vec4::select(is_second, b, c)) };
    let z = match draw.volume.depth {
        DepthRange::ALL => depths.to_hardware_unclipped(point.z, point.w),
        _ => depths.to_hardware(point.z, point.w),
    };
    write("placed", snapped(picture, point, depths.crosses_near_plane).extend(z).extend(point.w));

    if is_painter {
        let depth = depths.to_hardware_unclipped(located.centroids.load::<Traced>(), Lane::literal(1.0));
        trace::output(Port::new("centroid_depth"), depth);
    }
    if let Some(flags) = mesh.one_sided() {
        let [flag] = Words::of(flags).at(triangle.number());
        trace::output(Port::new("is_one_sided"), flag.to_bits().equals(1));
    }
}

/// The same triangle, from its corner that is farthest to the lower left.
///
/// An edge that two outlines share is drawn once each way: as the same triangles, from other corners. The
/// hardware rounds depth by the order of the corners, and would let the later line show through.
fn from_leftmost([a, b, c]: [Vec4<Lane>; 3]) -> [Vec4<Lane>; 3] {
    // An odd slope keeps the corners of upright and diagonal lines from tying.
    let [of_a, of_b, of_c] = [a, b, c].map(|corner| corner.x + corner.y * Lane::literal(0.618));
    let b_leads = of_b.less(of_a);
    let c_leads = of_c.less(of_a.min(of_b));
    [[a, b, c], [b, c, a], [c, a, b]].map(|[a, b, c]| Vec4::select(c_leads, c, Vec4::select(b_leads, b, a)))
}

/// The `x` and `y` of a point, moved onto the grid of 1/256 pixel. Drivers differ in how fine their own grid is,
/// and in whether depth follows it. With the corners on ours already, they all get the processor's plane.
///
/// Where the near plane may cut a triangle, no corner moves: a far one would shift the part that is near the eye.
fn snapped(picture: &PassPicture, point: Vec4<Lane>, crosses_near_plane: Mask<Traced>) -> Vec2<Lane> {
    let (steps, is_on_grid) = on_grid(picture, point);
    let steps = Vec2::new(steps.x.to_float(), steps.y.to_float());
    Vec2::select(is_on_grid & !crosses_near_plane, steps / half_grid(picture) * point.w, point.xy())
}

/// The whole steps of 1/256 pixel by which a point is right of and above the middle, and whether the grid reaches it.
pub fn on_grid(picture: &PassPicture, point: Vec4<Lane>) -> (Vec2<Ints<Traced>>, Mask<Traced>) {
    let steps = point.xy() * point.w.recip() * half_grid(picture);
    let whole = Vec2::new(steps.x.round_to_int(), steps.y.round_to_int());
    // The clipper's corners lie on the grid's very edge, but for rounding.
    let reach = MAX_SIDE as f32 * 128.0 + 2.0;
    (whole, point.w.greater(0.0) & steps.x.abs().max(steps.y.abs()).less(reach))
}

fn half_grid(picture: &PassPicture) -> Vec2<Lane> {
    Vec2::from(picture.rasterizer.size().map(|side| side as f32 * 128.0)).broadcast()
}

/// All that fragments need of a triangle.
pub fn corners(picture: &PassPicture, draw: &Draw, scratch: &mut Scratch) {
    let stage = picture.culler.vertex_stage(draw);
    let Shaded { clip, located } = Triangle::new(picture, draw).shade(stage, Some(&mut scratch.varyings));
    for corner in 0..3 {
        write_from("clip", 4 * corner, clip.corners[corner].load::<Traced>());
        write_from("located", 4 * corner, located.corners[corner].load::<Traced>());
    }
    for (index, &mut number) in scratch.varyings.first_triangle().enumerate() {
        if trace::is_node(number) {
            trace::output(Port::at("varyings", index), Lane::from(number));
        }
    }
}
