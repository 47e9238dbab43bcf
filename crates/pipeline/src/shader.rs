//! Everything that a shader of your own needs, for `use rastrum::shader::*`.
//!
//! A [`VertexShader`] and a [`SimpleShader`] or [`FragmentShader`] are plain structs whose fields are
//! their uniforms. [`Program`] pairs them, and goes wherever a material does.

pub use rastrum_geometry::{
    PlainVertexShader, ScreenVertexShader, SurfaceVertexShader, Transforms, Vertex, VertexShader,
};
pub use rastrum_math::{
    Floats, PlainVaryings, Real, Rgb, Rgba, ScreenVaryings, Simd, Staged, SurfaceVaryings, Vec2, Vec3, Vec4,
    varyings,
};
pub use rastrum_scene::Program;
pub use rastrum_shading::{
    Cosines, Facet, Fragment, FragmentShader, Fragments, Pass, Reflectance, SimpleShader, Surface, Traits,
    Transparency, classic, pbr,
};
pub use rastrum_texture::{Filter, Footprint, Sampler, Texture, Wrap};
