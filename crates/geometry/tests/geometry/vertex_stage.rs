use std::panic::{AssertUnwindSafe, catch_unwind};

use rastrum_geometry::{
    Mesh, PlainVertexShader, SurfaceVertexShader, Topology, Transforms, Vertex, VertexInput, VertexShader,
    VertexStage, View, shapes,
};
use rastrum_math::nalgebra::{Affine3, Isometry3, Matrix4, Point3, Vector3};
use rastrum_math::{
    BATCH, Barycentrics, Corners, Floats, LANES, Packet, PlainVaryings, Projection, Real, Simd, SimdLevel,
    SurfaceVaryings, Triangles, Vec2, Vec3, Vec4, dispatch,
};

use crate::text::cells;

fn input(mesh: &Mesh, eye: [f64; 3], model: Matrix4<f64>) -> VertexInput<'_> {
    let view = View::new(
        &Isometry3::translation(eye[0], eye[1], eye[2]),
        &Projection::orthographic(4.0, 1.0, 0.0, 9.0).unwrap(),
    );
    VertexInput::new(mesh, view.transforms(&Affine3::from_matrix_unchecked(model)))
}

fn shade(simd: SimdLevel, input: &VertexInput) -> (Triangles, Box<Corners>) {
    let mut triangles = Vec::new();
    let mut varyings = Box::<Corners>::default();
    SurfaceVertexShader::stage().shade_triangles(
        simd,
        input,
        input.mesh.clusters().triangles(0),
        &mut triangles,
        &mut varyings,
    );
    (triangles[0], varyings)
}

/// The normal and tangent at the first corner of the first triangle.
fn frame(input: &VertexInput) -> (Vec3, Vec4) {
    #[inline(always)]
    fn read<S: Simd>(_: S, varyings: &Corners) -> (Vec3<Packet>, Vec4<Packet>) {
        let at: SurfaceVaryings<Floats<S>> = varyings.interpolate(&Barycentrics::default());
        (at.normal.normalize().store(), at.tangent.store())
    }
    let varyings = shade(SimdLevel::best(), input).1;
    let (normal, tangent) = dispatch!(SimdLevel::best(), simd => read(simd, &varyings));
    (normal.lane(0), tangent.lane(0))
}

#[test]
fn a_mesh_far_from_the_origin_keeps_its_detail() {
    let quad = shapes::quad(0.5, 0.25).unwrap();
    let far = input(&quad, [1e9, 0.0, 2.0], Matrix4::new_translation(&Vector3::x().scale(1e9)));
    for simd in SimdLevel::available() {
        let triangles = shade(simd, &far).0;
        assert_eq!(triangles.live, 0b11);
        for corner in triangles.lane(0) {
            assert_eq!([corner.x.abs(), corner.y.abs(), corner.z, corner.w], [0.125, 0.0625, -2.0, 1.0]);
        }
    }
}

#[test]
fn faces_stand_in_for_missing_normals_and_tangents() {
    let quad = shapes::quad(2.0, 2.0).unwrap();
    let zeroed = quad.clone().with_normals(vec![Vector3::zeros(); 4]).unwrap();
    for mesh in [&quad, &zeroed, &quad.clone().without_normals()] {
        let input = VertexInput { tangent_set: Some(0), ..input(mesh, [0.0, 0.0, 2.0], Matrix4::identity()) };
        assert_eq!(frame(&input), (Vec3::new(0.0, 0.0, 1.0), Vec4::new(1.0, 0.0, 0.0, 1.0)));
    }
}

#[test]
fn a_mirror_keeps_the_normal_outside_and_flips_the_handedness() {
    let quad = shapes::quad(2.0, 2.0).unwrap();
    let input = input(&quad, [0.0, 0.0, 2.0], Matrix4::new_nonuniform_scaling(&Vector3::new(-1.0, 1.0, 1.0)));
    assert!(input.transforms.is_mirrored());
    assert_eq!(frame(&input), (Vec3::new(0.0, 0.0, 1.0), Vec4::new(-1.0, 0.0, 0.0, -1.0)));
}

#[test]
fn a_line_is_widened_into_two_front_faces() {
    let line =
        Mesh::new(Topology::Lines, vec![Point3::origin(), Point3::new(1.0, 0.0, 0.0)], vec![0, 1]).unwrap();
    let input = VertexInput {
        stroke_radius: Vec2::new(0.125, 0.25),
        ..input(&line, [0.0, 0.0, 2.0], Matrix4::identity())
    };
    let triangles = shade(SimdLevel::best(), &input).0;
    let rows = [0, 1].map(|lane| format!("{:?}", triangles.lane(lane).map(|corner| (corner.x, corner.y))));
    insta::assert_snapshot!(rows.join("\n"), @r"
    [(-0.125, -0.25), (0.625, -0.25), (0.625, 0.25)]
    [(-0.125, -0.25), (0.625, 0.25), (-0.125, 0.25)]
    ");
}

#[test]
fn one_vertex_goes_through_a_shader() {
    let eye = Isometry3::translation(0.0, 0.0, 4.0);
    let projection = Projection::perspective(std::f64::consts::FRAC_PI_2, 2.0, 0.5, 10.0).unwrap();
    let stretch = Matrix4::new_nonuniform_scaling(&Vector3::new(2.0, 1.0, 1.0));
    let model = Affine3::from_matrix_unchecked(stretch.append_translation(&Vector3::y()));
    let vertex = Vertex {
        position: Vec3::new(1.0, 0.5, 2.0),
        normal: Vec3::new(0.6, 0.8, 0.0),
        tangent: Vec4::new(0.8, -0.6, 0.0, 1.0),
        uv: Vec2::new(0.25, 0.75),
        ..Vertex::default()
    };
    let (clip, at) = SurfaceVertexShader.shade(vertex, &Transforms::new(&eye, &projection, &model));

    // A stretch leans the normal away from its axis and the tangent towards it.
    let normal = at.normal.normalize();
    let tangent = at.tangent.xyz().normalize();
    assert!(clip.distance(Vec4::new(1.0, 1.5, 1.0, 2.0)) < 1e-6);
    assert_eq!(at.position, Vec3::new(2.0, 1.5, -2.0));
    assert!(normal.distance(Vec3::new(0.3, 0.8, 0.0).normalize()) < 1e-6);
    assert!(tangent.distance(Vec3::new(1.6, -0.6, 0.0).normalize()) < 1e-6);
    assert_eq!(at.uv, vertex.uv);

    let rows = [
        format!("clip     {}", cells(&clip.to_array())),
        format!("position {}", cells(&at.position.to_array())),
        format!("normal   {}", cells(&normal.to_array())),
        format!("tangent  {}", cells(&tangent.extend(at.tangent.w).to_array())),
        format!("uv       {}", cells(&at.uv.to_array())),
    ];
    insta::assert_snapshot!(rows.join("\n"));
}

/// A shader of the user's own, which the stage calls in another way than the built-in ones.
struct Own;

impl VertexShader for Own {
    type Varyings = PlainVaryings;

    #[inline(always)]
    fn shade<R: Real>(&self, vertex: Vertex<R>, transforms: &Transforms) -> (Vec4<R>, PlainVaryings<R>) {
        PlainVertexShader.shade(vertex, transforms)
    }
}

#[inline(always)]
fn first_position<S: Simd>(_: S, varyings: &Corners, triangle: usize) -> Vec3 {
    let at = Barycentrics { first: triangle, uniform: true, ..Barycentrics::default() };
    varyings.interpolate::<S, PlainVaryings<_>>(&at).position.store().lane(0)
}

#[test]
fn more_packets_than_a_batch_panic_and_leave_the_batch_whole() {
    let floor = shapes::plane(2.0, 2.0, 32, 16).unwrap();
    let input = input(&floor, [0.0; 3], Matrix4::identity());
    let clusters = floor.clusters();
    let packets: Vec<_> =
        (0..clusters.len()).flat_map(|cluster| clusters.triangles(cluster)).copied().collect();

    for stage in [PlainVertexShader::stage(), &Own as &dyn VertexStage] {
        for simd in SimdLevel::available() {
            let mut varyings = Corners::default();
            let mut shade = |count: usize| {
                let run =
                    || stage.shade_triangles(simd, &input, &packets[..count], &mut Vec::new(), &mut varyings);
                catch_unwind(AssertUnwindSafe(run)).is_ok()
            };
            assert!(shade(BATCH));
            assert!(!shade(BATCH + 1));
            assert!(!shade(2 * BATCH));

            for place in 0..BATCH * LANES {
                let triangle = packets[place / LANES].numbers[place % LANES] as usize;
                let stored = dispatch!(simd, simd => first_position(simd, &varyings, place));
                assert_eq!(stored, floor.corners(triangle)[0].position);
            }
        }
    }
}
