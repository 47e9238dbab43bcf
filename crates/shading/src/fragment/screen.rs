//! Where fragments lie in the picture.

use rastrum_math::{Corners, Matrix, Projection, Vec2};

/// What a shader can ask about its place in the picture.
#[derive(Clone, Copy, Debug)]
pub struct Screen<'a> {
    /// The picture's width and height in pixels.
    pub size: Vec2,
    /// The projection, which turns nearness into distance.
    pub projection: &'a Projection,
    /// The corners of the batch's triangles in clip space.
    pub corners: &'a Corners<4>,
    /// Where the batch's tile lies, if the fragments are pixels and not vertices or faces.
    pub tile: Option<&'a TilePlace>,
}

/// How the columns and rows of a tile lie in the picture.
#[derive(Clone, Copy, Debug)]
pub struct TilePlace {
    /// The centre of the first, in pixels.
    pub first: Vec2,
    /// How many pixels apart they are. Supersampling makes it less than 1.
    pub step: f32,
    /// Where each is tested for coverage, in 1/256 of a step from its top left corner.
    pub samples: &'static [[i32; 2]],
    /// Takes a column and a row to a vector towards the eye, if a matrix can.
    pub toward_eye: Option<Matrix<3, 3>>,
}
