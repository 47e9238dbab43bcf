//! The layers of ground truth that depend on the triangle that is seen.

use rastrum_geometry::{Mesh, PerVertex, PlainVertexShader, Topology};
use rastrum_math::trace::{self, Port, Traced, Words};
use rastrum_math::{Corners, Ints, Mask, PlainVaryings, Real, Vec4};
use rastrum_pipeline::plan::{Draw, Placement};
use rastrum_pipeline::{Layer, PassPicture};
use rastrum_shading::facing_normal;

use super::depth::nearness;
use super::fragment::locate;
use super::vertex::{Shaded, Triangle};
use super::{Lane, Scratch, TRACED, write_words};
use crate::depth::DepthScale;

/// `layers` has the number of words of each.
pub fn measure(
    picture: &PassPicture,
    draw: &Draw,
    depths: DepthScale,
    layers: &[(Layer, usize)],
    scratch: &mut Scratch,
) {
    let triangle = Triangle::new(picture, draw);
    let mesh = triangle.input.mesh;
    let Shaded { clip, located } =
        triangle.shade(picture.culler.vertex_stage(draw), Some(&mut scratch.varyings));
    let at = locate(picture, draw, located.load());
    scratch.clip.set_positions(TRACED, &[clip]);
    let own = |which, corners: &mut Corners<4>| {
        mesh.fill_corners(TRACED, which, &triangle.primitives, corners);
        corners.interpolate::<Traced, Vec4<Lane>>(&at).to_array()
    };

    let mut words = Vec::new();
    for &(layer, channels) in layers {
        let values: Vec<Lane> = match (layer, picture.to_world, picture.motion) {
            (Layer::Depth, ..) => {
                vec![picture.projection.distance(nearness(picture, draw, depths, located.load()))]
            }
            (Layer::Ids, ..) => vec![Lane::from_bits(trace::input(Port::new("object_id")))],
            (Layer::Triangles, ..) => vec![Lane::from_bits(primitive_number(mesh, triangle.number()))],
            (Layer::Barycentrics, ..) => at.all_weights().to_array().into(),
            (Layer::Normals, ..) => {
                // A user's vertex shader may pass on something else.
                triangle.shade(PlainVertexShader::stage(), Some(&mut scratch.varyings));
                let PlainVaryings::<Lane> { normal, .. } = scratch.varyings.interpolate(&at);
                facing_normal(normal, Mask::from_stored(at.front_facing)).to_array().into()
            }
            (Layer::Positions, ..) if draw.placement != Placement::Unwrapped => {
                let rays = picture.rays.from_corner([0; 2]);
                let pixel = at.pixels.load::<Traced>();
                let depth = picture.projection.depth(scratch.clip.interpolate::<Traced, Vec4<Lane>>(&at));
                (rays.point(pixel, depth) + picture.eye.broadcast()).to_array().into()
            }
            (Layer::Positions, Some(to_world), _) => {
                to_world.times(scratch.clip.interpolate::<Traced, Vec4<Lane>>(&at).to_array()).into()
            }
            (Layer::ObjectCoordinates, ..) => own(PerVertex::Position, &mut scratch.own).into(),
            (Layer::Uvs, ..) => own(PerVertex::Uv, &mut scratch.own).into(),
            (Layer::Attributes, ..) => (0..channels.div_ceil(4))
                .flat_map(|slot| own(PerVertex::Attribute(slot), &mut scratch.own))
                .collect(),
            (Layer::Flow, _, Some(motion)) => {
                let mut flow = [Vec4::default()];
                let numbers = [triangle.primitives[0].numbers];
                motion.recall(TRACED, draw.object, &triangle.input, &numbers, &mut scratch.motion);
                motion.flow(TRACED, &scratch.clip, &scratch.motion, &[at], &mut flow);
                flow[0].load().to_array().into()
            }
            (Layer::Color | Layer::Linear | Layer::Positions | Layer::Flow, ..) => {
                unreachable!("the pass has no source for {}", layer.name())
            }
        };
        words.extend(values[..channels].iter().map(|value| value.to_bits()));
    }
    write_words(words);
}

/// 1 + the number of the triangle, line or point.
fn primitive_number(mesh: &Mesh, triangle: Ints<Traced>) -> Ints<Traced> {
    let primitive = triangle >> usize::from(mesh.topology() != Topology::Triangles);
    let number = match mesh.primitive_numbers() {
        Some(numbers) => Words::of(numbers).at::<1>(primitive)[0].to_bits(),
        None => primitive,
    };
    number + trace::input::<Ints<Traced>>(Port::new("first_number")) + 1
}
