//! Normals that are bent by a map.

use rastrum_math::{Real, Rgb, Vec2, Vec3, Vec4};

/// The unit normal on the side of a surface that faces the eye.
#[inline(always)]
pub fn facing_normal<R: Real>(normal: Vec3<R>, front_facing: R::Mask) -> Vec3<R> {
    let unit = normal.normalize();
    Vec3::select(front_facing, unit, -unit)
}

/// The unit normal that a tangent-space normal map gives. `normal` is a unit vector, and `scale`
/// multiplies the map's x and y.
#[inline(always)]
pub fn mapped_normal<R: Real>(normal: Vec3<R>, tangent: Vec4<R>, texel: Rgb<R>, scale: f32) -> Vec3<R> {
    // The tangent's length is folded into x and y, which keeps its square root off the longest path.
    let along = tangent.xyz();
    let length = tangent.xyz().length().max(1e-15);
    let (x, y) = ((texel.r - 0.5) * scale, (texel.g - 0.5) * scale * tangent.w);
    (along * x + normal.cross(along) * y + normal * ((texel.b - 0.5) * length)).normalize()
}

/// The tangent and handedness at a unit `normal`, from any two independent `steps` along the surface
/// and the change in texture coordinates over each.
#[inline(always)]
pub fn tangent_from_steps<R: Real>(normal: Vec3<R>, steps: [Vec3<R>; 2], changes: [Vec2<R>; 2]) -> Vec4<R> {
    let unit = (steps[0].length() + steps[1].length()).recip();
    let [first, second] = [steps[0] * unit, steps[1] * unit];
    let [a, b] = changes;

    // ∂p/∂u = (first·b.y − second·a.y) / area, of which only the direction matters.
    let area = a.x * b.y - a.y * b.x;
    let along = (first * b.y - second * a.y) * ((a.y.abs() + b.y.abs()).max(1e-30).recip());
    let along = Vec3::select(area.less(0.0), -along, along);

    // v runs down the image, so a texture that is not mirrored turns against the surface.
    let is_mirrored = (area * first.cross(second).dot(normal)).greater(0.0);
    let handedness = R::select(is_mirrored, (-1.0).into(), 1.0.into());
    (along - normal * normal.dot(along)).normalize().extend(handedness)
}

/// The unit normal of a surface that is raised by a height, by Mikkelsen's (2010) surface gradient.
///
/// `steps` are any two independent steps along the surface, and `rises` the change in height over
/// each. No tangents are needed, so it serves solid textures too.
#[inline(always)]
pub fn bump_normal<R: Real>(normal: Vec3<R>, steps: [Vec3<R>; 2], rises: [R; 2]) -> Vec3<R> {
    let unit = (steps[0].length() + steps[1].length()).recip();
    let (first, second) = (steps[0] * unit, steps[1] * unit);
    let across_first = second.cross(normal);
    let across_second = normal.cross(first);
    let area = first.dot(across_first);
    let gradient = (across_first * rises[0] + across_second * rises[1]) * (unit / area);
    Vec3::select(area.abs().greater(1e-9), normal - gradient, normal).normalize()
}
