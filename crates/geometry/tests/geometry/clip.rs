use proptest::array::uniform3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastrum_geometry::ClipVolume;
use rastrum_math::nalgebra::Vector4;
use rastrum_math::{DepthRange, SimdLevel, Triangles, set_bits};

const VOLUME: ClipVolume = ClipVolume { depth: DepthRange { near: 2.0, far: 0.1 }, guard_band: [2.0, 3.0] };

/// How far inside the volume a point is: negative outside.
fn clearance(p: Vector4<f64>) -> f64 {
    [2.0 * p.w - p.x.abs(), 3.0 * p.w - p.y.abs(), 2.0 * p.w - p.z, p.z - 0.1 * p.w]
        .into_iter()
        .fold(f64::MAX, f64::min)
}

fn corner() -> impl Strategy<Value = Vector4<f32>> {
    (-20_f32..20.0, -20_f32..20.0, -5_f32..15.0).prop_map(|(x, y, w)| Vector4::new(x, y, 1.0, w))
}

#[test]
fn the_near_plane_cuts_a_corner_off() {
    let triangle = [
        Vector4::new(-1.0, 0.0, 1.0, 2.0),
        Vector4::new(1.0, 0.0, 1.0, 2.0),
        Vector4::new(0.0, 1.0, 1.0, 0.0),
    ];
    let rows: Vec<_> =
        VOLUME.clip(&triangle).iter().map(|corner| format!("{:?}", corner.as_slice())).collect();
    insta::assert_snapshot!(rows.join("\n"), @r"
    [-1.0, 0.0, 1.0, 2.0]
    [1.0, 0.0, 1.0, 2.0]
    [0.25, 0.75, 1.0, 0.5]
    [-0.25, 0.75, 1.0, 0.5]
    ");
}

#[test]
fn corners_that_are_not_finite_leave_nothing() {
    for bad in [f32::NAN, f32::INFINITY, f32::NEG_INFINITY] {
        for component in 0..4 {
            let mut triangle = [Vector4::new(0.0, 0.0, 1.0, 1.0); 3];
            triangle[1][component] = bad;
            let mut packets = Triangles::pack(&[triangle], 0);
            VOLUME.clip_all(SimdLevel::best(), &mut packets);
            assert!(packets.iter().all(|packet| packet.live == 0), "{bad} in component {component}");
        }
    }
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..ProptestConfig::default() })]

    /// A point of the triangle is within the outline just where it is within the volume.
    #[test]
    fn the_outline_agrees_with_the_planes(triangle in uniform3(corner())) {
        let outline: Vec<_> = VOLUME.clip(&triangle).iter().map(|corner| corner.xy().cast::<f64>() / f64::from(corner.w)).collect();
        for (a, b) in (1..20).flat_map(|a| (1..20 - a).map(move |b| (f64::from(a) / 20.0, f64::from(b) / 20.0))) {
            let point = triangle[0].cast() * (1.0 - a - b) + triangle[1].cast() * a + triangle[2].cast() * b;
            if clearance(point).abs() < 1e-3 || point.w <= 0.0 {
                continue;
            }
            let edges = outline.iter().zip(outline.iter().cycle().skip(1));
            let sides: Vec<f64> = edges.map(|(from, to)| (to - from).perp(&(point.xy() / point.w - from))).collect();
            let is_within = !sides.is_empty() && (sides.iter().all(|&side| side >= 0.0) || sides.iter().all(|&side| side <= 0.0));
            prop_assert_eq!(is_within, clearance(point) > 0.0);
        }
    }

    #[test]
    fn neighbors_cut_their_shared_edge_at_the_same_points(a in corner(), b in corner(), c in corner(), d in corner()) {
        let on_edge = |triangle: [Vector4<f32>; 3]| {
            let along = (b - a).cast::<f64>().normalize();
            let is_on_edge = |p: &Vector4<f32>| {
                let offset = p.cast::<f64>() - a.cast();
                (offset - along * offset.dot(&along)).norm() < 2e-5
            };
            let mut points: Vec<_> = VOLUME.clip(&triangle).into_iter().filter(is_on_edge).map(|p| p.data.0[0].map(f32::to_bits)).collect();
            points.sort_unstable();
            points
        };
        prop_assert_eq!(on_edge([a, b, c]), on_edge([b, a, d]));
    }

    #[test]
    fn clipped_packets_lie_inside_and_keep_their_ids(triangles in proptest::collection::vec(uniform3(corner()), 1..40)) {
        let mut packets = Triangles::pack(&triangles, 100);
        VOLUME.clip_all(SimdLevel::best(), &mut packets);
        let mut parts = vec![0; triangles.len()];
        for (packet, lane) in packets.iter().flat_map(|packet| set_bits(packet.live).map(move |lane| (packet, lane))) {
            prop_assert!(packet.lane(lane).iter().all(|&corner| clearance(Vector4::from(corner).cast()) > -1e-5));
            parts[packet.ids[lane] as usize - 100] += 1;
        }
        for (triangle, parts) in triangles.iter().zip(parts) {
            // One that is wholly beside the picture is dropped unclipped.
            let outline = VOLUME.clip(triangle);
            let is_seen = outline.iter().any(|corner| corner.xy().amax() < corner.w);
            prop_assert!(parts == outline.len().saturating_sub(2) || (parts == 0 && !is_seen));
        }
    }
}
