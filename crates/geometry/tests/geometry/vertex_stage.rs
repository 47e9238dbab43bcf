use rastrum_geometry::{Mesh, SurfaceVertexShader, Topology, VertexInput, View, shapes};
use rastrum_math::nalgebra::{Affine3, Isometry3, Matrix4, Point3, Vector3};
use rastrum_math::{
    Barycentrics, Corners, Floats, Packet, Projection, Simd, SimdLevel, SurfaceVaryings, Triangles, Vec2,
    Vec3, Vec4, dispatch,
};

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
