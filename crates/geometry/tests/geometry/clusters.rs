use proptest::array::uniform3;
use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use rastrum_geometry::{ClipVolume, Culling, Mesh, View, shapes};
use rastrum_math::nalgebra::{Affine3, Matrix4, Point3, Vector3, Vector4};
use rastrum_math::{Aabb, Axis, Projection, SimdLevel, Vec3, look_at};

fn shuffled_sphere() -> Mesh {
    let sphere = shapes::icosphere(1.0, 4).unwrap();
    let count = sphere.triangles().len();
    let triangles = (0..count).map(|index| sphere.triangles()[index * 1237 % count]).collect();
    Mesh::from_triangles(sphere.positions().to_vec(), triangles).unwrap()
}

fn members(mesh: &Mesh, cluster: usize) -> impl Iterator<Item = usize> {
    mesh.clusters()
        .triangles(cluster)
        .iter()
        .flat_map(|packet| packet.numbers.0)
        .filter_map(|number| number.try_into().ok())
}

#[test]
fn shuffled_triangles_are_sorted_into_small_clusters_that_hold_each_once() {
    let mesh = shuffled_sphere();
    let clusters = mesh.clusters();
    let mut all: Vec<usize> = (0..clusters.len()).flat_map(|cluster| members(&mesh, cluster)).collect();
    all.sort_unstable();
    assert!(all.into_iter().eq(0..mesh.triangles().len()));
    let mean_diagonal =
        (0..clusters.len()).map(|cluster| clusters.bounds_of(cluster).size().norm()).sum::<f64>()
            / clusters.len() as f64;
    assert!(mean_diagonal < 1.0, "{mean_diagonal}");
}

#[test]
fn a_small_spindle_whose_triangles_come_in_rings_gets_clusters_that_are_no_rings() {
    let ball = shapes::uv_sphere(1.0, 32, 32).unwrap();
    let stretched: Vec<_> = ball.positions().iter().map(|at| Point3::new(at.x, 2.0 * at.y, at.z)).collect();
    let height = |triangle: &[u32; 3]| triangle.iter().map(|&at| stretched[at as usize].y).sum::<f32>();
    let mut triangles = ball.triangles().to_vec();
    triangles.sort_by(|a, b| height(a).total_cmp(&height(b)));

    let spindle = Mesh::from_triangles(stretched, triangles).unwrap();
    for cluster in 0..spindle.clusters().len() {
        // A ring round the middle is 2 wide both ways.
        let size = spindle.clusters().bounds_of(cluster).size();
        assert!(size.x.min(size.z) < 1.5, "{size}");
    }
}

#[test]
fn bounds_count_only_finite_vertices_in_use() {
    let positions =
        [[0.0, 0.0, 0.0], [1.0, 2.0, 3.0], [f32::NAN, 9.0, 9.0], [50.0, 50.0, 50.0]].map(Point3::from);
    let mesh = Mesh::from_triangles(positions.to_vec(), vec![[0, 1, 2]]).unwrap();
    assert_eq!(mesh.clusters().bounds(), Aabb { min: Point3::origin(), max: Point3::new(1.0, 2.0, 3.0) });
    assert_eq!(mesh.reach(&Vector3::y(), f64::NEG_INFINITY), 2.0);
    assert!(Mesh::from_triangles(Vec::new(), Vec::new()).unwrap().clusters().bounds().is_empty());
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, cases: 48, ..ProptestConfig::default() })]

    #[test]
    fn reach_is_the_largest_dot_product(direction in uniform3(-1.0..1.0)) {
        let mesh = shuffled_sphere();
        let direction = Vector3::from(direction);
        let exact = mesh.positions().iter().map(|position| direction.dot(&position.coords.cast())).fold(f64::MIN, f64::max);
        prop_assert_eq!(mesh.reach(&direction, f64::NEG_INFINITY), exact);
    }

    #[test]
    fn culling_drops_only_what_cannot_be_seen(eye in uniform3(-5.0..5.0), target in uniform3(-1.0..1.0), mirrored: bool, parallel: bool) {
        let mesh = shuffled_sphere();
        let projection = if parallel { Projection::orthographic(2.0, 1.0, 0.0, 20.0) } else { Projection::perspective(0.6, 1.0, 0.1, 20.0) }.unwrap();
        let model = Matrix4::new_nonuniform_scaling(&Vector3::new(if mirrored { -1.5 } else { 1.5 }, 1.0, 0.7));
        let pose = look_at(&eye.into(), &target.into(), Axis::Y).unwrap();
        let transforms = View::new(&pose, &projection).transforms(&Affine3::from_matrix_unchecked(model));
        let volume = ClipVolume { depth: projection.depth_range(), guard_band: [1.0; 2] };
        let mut culled = 0;
        for cluster in 0..mesh.clusters().len() {
            let culling = Culling { volume, margin: [1e-4; 2], back_faces: true };
            let extents = mesh.clusters().cull(SimdLevel::best(), cluster / 16, &transforms, &culling);
            let lane = cluster % 16;
            let is_visible = extents.visible >> lane & 1 == 1;
            culled += usize::from(!is_visible);
            for triangle in members(&mesh, cluster) {
                let corners = mesh.triangles()[triangle].map(|vertex| Vector4::from(transforms.clip(Vec3::from(mesh.positions()[vertex as usize]))));
                let [a, b, c] = corners.map(|corner| Vector3::new(corner.x, corner.y, corner.w).cast::<f64>());
                for corner in volume.clip(&corners).iter().map(|corner| corner / corner.w) {
                    prop_assert!(is_visible || (a.dot(&b.cross(&c)) > 0.0) == mirrored);
                    let (min, max) = (extents.min.lane(lane), extents.max.lane(lane));
                    prop_assert!(corner.x >= min.x - 1e-6 && corner.x <= max.x + 1e-6 && corner.y >= min.y - 1e-6 && corner.y <= max.y + 1e-6);
                    prop_assert!(corner.z <= extents.nearest[lane] + 1e-5);
                }
            }
        }
        prop_assert!(culled > 0);
    }
}

#[test]
fn a_pose_refits_the_clusters_of_its_mesh_unless_that_leaves_them_loose() {
    let rest = rastrum_geometry::shapes::icosphere(1.0, 4).unwrap();
    let numbers = |mesh: &Mesh| -> Vec<_> {
        let clusters = mesh.clusters();
        (0..clusters.len())
            .flat_map(|cluster| clusters.triangles(cluster))
            .map(|packet| packet.numbers)
            .collect()
    };
    let holds_its_triangles = |mesh: &Mesh| {
        (0..mesh.clusters().len()).all(|cluster| {
            let packets = mesh.clusters().triangles(cluster).iter();
            let vertices = packets.flat_map(|packet| packet.vertices).flat_map(|corner| corner.0);
            let bounds: rastrum_math::Aabb =
                vertices.map(|vertex| mesh.positions()[vertex as usize].cast()).collect();
            bounds == mesh.clusters().bounds_of(cluster)
        })
    };

    let bent = rest
        .posed(rest.positions().iter().map(|at| [at.y + at.x * at.x, 2.0 * at.z, at.x].into()).collect())
        .unwrap();
    assert!(numbers(&bent) == numbers(&rest) && holds_its_triangles(&bent));

    let count = rest.positions().len();
    let scattered =
        rest.posed((0..count).map(|vertex| rest.positions()[vertex * 997 % count]).collect()).unwrap();
    assert!(numbers(&scattered) != numbers(&rest) && holds_its_triangles(&scattered));
}
