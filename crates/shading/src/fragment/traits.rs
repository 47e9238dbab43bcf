//! How a shader is drawn, and why it is run.

/// Whether what lies behind a surface shows through it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Transparency {
    /// It does not, and alpha is ignored.
    #[default]
    Opaque,
    /// By `1 − alpha`.
    Blend,
    /// By `1 − alpha`, and through the colour that [`Fragments::set_filter`](crate::Fragments::set_filter) sets.
    Filter,
    /// Only the backdrop does, through that colour. It is for a shader that draws the objects behind it by itself.
    Window,
}

impl Transparency {
    /// Whether no object behind the surface shows.
    pub fn hides_objects(self) -> bool {
        matches!(self, Self::Opaque | Self::Window)
    }

    /// Whether the shader sets a filter.
    pub fn has_filter(self) -> bool {
        matches!(self, Self::Filter | Self::Window)
    }
}

/// What the pipeline has to know about a shader before it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Traits {
    /// Whether it may discard fragments. If so, it also runs before depth is written.
    pub discards: bool,
    /// Whether it blends.
    pub transparency: Transparency,
    /// Whether back faces are drawn.
    pub double_sided: bool,
    /// Whether its colours are light, to be exposed and tone mapped.
    pub tone_mapped: bool,
}

impl Traits {
    /// Opaque, one-sided and tone mapped.
    pub const DEFAULT: Self =
        Self { discards: false, transparency: Transparency::Opaque, double_sided: false, tone_mapped: true };

    /// Whether the shader neither discards nor blends, and so hides all that lies behind it.
    pub fn is_solid(&self) -> bool {
        !self.discards && self.transparency == Transparency::Opaque
    }
}

/// Why a shader is run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pass {
    /// For its colours. Discarded fragments are gone by now.
    Color,
    /// Only to see what it discards. Afterwards alpha is a whole number, with a bit for each sample
    /// that is kept. Without MSAA, that is 0 for a discarded fragment and 1 for the rest.
    /// When it is traced, red is 1 for a discarded fragment, and green for one near the edge of a cut-out.
    Coverage,
}
