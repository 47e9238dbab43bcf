//! Triangles that are ready to be drawn, under either kind of lens.

use crate::{CurvedTriangles, Layers, ScreenTriangles, Tile};

/// Packets of triangles that are set up.
#[derive(Clone, Copy, Debug)]
pub enum SetUp<'a> {
    /// With straight edges.
    Straight(&'a [ScreenTriangles]),
    /// For the lens that the tile [looks through](Tile::look_through).
    Curved(&'a [CurvedTriangles]),
}

impl SetUp<'_> {
    /// See [`Tile::draw`].
    pub fn draw(self, tile: &mut Tile) -> usize {
        match self {
            Self::Straight(triangles) => tile.draw_any(triangles),
            Self::Curved(triangles) => tile.draw_any(triangles),
        }
    }

    /// See [`Layers::draw`].
    pub fn draw_layers(self, tile: &Tile, layers: &mut Layers) -> usize {
        match self {
            Self::Straight(triangles) => layers.draw_any(tile, triangles),
            Self::Curved(triangles) => layers.draw_any(tile, triangles),
        }
    }
}
