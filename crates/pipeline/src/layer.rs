//! What a frame can know about each pixel.

use bytemuck::{cast_slice, cast_slice_mut};
use rastrum_math::Projection;
use rastrum_raster::ObjectMask;

/// All of a layer's numbers: row after row, with each pixel's channels together.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Numbers<'a> {
    Bytes(&'a [u8]),
    Floats(&'a [f32]),
    Integers(&'a [u32]),
}

/// Makes a [`Layer`], a switch in [`Outputs`] and a buffer in [`Frame`] of each line.
macro_rules! layers {
    ($($(#[$doc:meta])* $layer:ident $field:ident: $pixel:ty, $numbers:ident * $channels:literal, $name:literal;)+) => {
        /// One of the things that a frame knows about each pixel.
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub enum Layer {
            $($(#[$doc])* $layer),+
        }

        impl Layer {
            /// Every layer.
            pub const ALL: [Self; [$($name),+].len()] = [$(Self::$layer),+];

            /// Its name in messages.
            pub fn name(self) -> &'static str {
                [$($name),+][self as usize]
            }

            /// The name of its field in [`Frame`] and in [`Outputs`].
            pub fn field(self) -> &'static str {
                [$(stringify!($field)),+][self as usize]
            }

            /// How many numbers a pixel has. For attributes that is only the least: see [`Frame::channels`].
            pub fn channels(self) -> usize {
                [$($channels),+][self as usize]
            }

            /// How many bytes those take.
            pub fn pixel_bytes(self) -> usize {
                [$(size_of::<$pixel>()),+][self as usize]
            }
        }

        /// Which buffers of a [`Frame`] are filled. Without a colour, nothing is shaded.
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
        pub struct Outputs {
            $($(#[$doc])* pub $field: bool,)+
            /// Each object's full mask, its box and its visible share. The IDs are drawn with them.
            pub objects: bool,
        }

        impl Outputs {
            /// No buffer.
            pub const NONE: Self = Self { $($field: false,)+ objects: false };

            /// Whether a layer is asked for.
            pub fn has(self, layer: Layer) -> bool {
                [$(self.$field),+][layer as usize]
            }

            /// The same, and one more layer.
            pub fn with(self, layer: Layer) -> Self {
                Self { $($field: self.$field || layer == Layer::$layer,)+ ..self }
            }
        }

        /// One picture's buffers, each with the top row first. Those that were not asked for are empty.
        ///
        /// All but the two kinds of colour are sampled at pixel centres, are never anti-aliased, and are
        /// 0 where nothing is drawn. They show the nearest surface, translucent or not.
        #[derive(Clone, Debug, Default, PartialEq)]
        pub struct Frame {
            /// The width and height in pixels.
            pub size: [u32; 2],
            /// The projection that was used, with its near and far planes.
            pub projection: Option<Projection>,
            $($(#[$doc])* pub $field: Vec<$pixel>,)+
            /// How many of the `attributes` each pixel has.
            pub attribute_channels: usize,
            /// The objects that lie in the picture, hidden or not, in the order of their IDs.
            pub objects: Vec<ObjectMask>,
        }

        impl Frame {
            /// A layer's buffer, whatever its type.
            pub fn numbers(&self, layer: Layer) -> Numbers<'_> {
                match layer {
                    $(Layer::$layer => Numbers::$numbers(cast_slice(&self.$field))),+
                }
            }

            /// The buffers that are filled.
            pub fn outputs(&self) -> Outputs {
                Outputs { $($field: !self.$field.is_empty(),)+ objects: !self.objects.is_empty() }
            }

            /// Every buffer as bytes, in the order of [`Layer::ALL`].
            pub fn bytes_mut(&mut self) -> [&mut [u8]; Layer::ALL.len()] {
                [$(cast_slice_mut(&mut self.$field)),+]
            }

            /// Sizes the buffers, and keeps the memory of those that fit already.
            pub fn resize(&mut self, size: [u32; 2], outputs: Outputs) {
                self.size = size;
                let pixels = size[0] as usize * size[1] as usize;
                self.objects.clear();
                $(
                    let length = pixels * self.channels(Layer::$layer) / $channels;
                    fit(&mut self.$field, if outputs.$field { length } else { 0 });
                )+
            }
        }
    };
}

layers! {
    /// Tone-mapped sRGB with straight alpha.
    Color color: [u8; 4], Bytes * 4, "colour";
    /// Linear light that is not tone mapped, with premultiplied alpha.
    Linear linear: [f32; 4], Floats * 4, "linear colour";
    /// The distance along the view axis, or from the eye under a fisheye and in a panorama.
    Depth depth: f32, Floats * 1, "depth";
    /// Unit normals in world space, on the side that faces the eye. Maps do not bend them.
    Normals normals: [f32; 3], Floats * 3, "normals";
    /// The ID of the object.
    Ids ids: u32, Integers * 1, "IDs";
    /// 1 + the number of the triangle, line or point. Consecutive objects with one ID count on.
    Triangles triangles: u32, Integers * 1, "triangle numbers";
    /// The weights of that triangle's three corners.
    Barycentrics barycentrics: [f32; 3], Floats * 3, "barycentrics";
    /// Points in the world.
    Positions positions: [f32; 3], Floats * 3, "positions";
    /// Points in the coordinates of their own meshes.
    ObjectCoordinates object_coordinates: [f32; 3], Floats * 3, "object coordinates";
    /// Texture coordinate set 0, with (0, 0) at the image's bottom left, as in OBJ and OpenGL.
    Uvs uvs: [f32; 2], Floats * 2, "texture coordinates";
    /// The pixels right and down to where the surface point was in [`Settings::previous`](crate::Settings::previous).
    Flow flow: [f32; 2], Floats * 2, "optical flow";
    /// The meshes' [own numbers](rastrum_geometry::Mesh::with_attributes), pixel after pixel.
    Attributes attributes: f32, Floats * 1, "attributes";
}

impl Frame {
    /// How many numbers each pixel has in a layer.
    pub fn channels(&self, layer: Layer) -> usize {
        if layer == Layer::Attributes { self.attribute_channels.max(1) } else { layer.channels() }
    }

    /// The shape of a layer as an array: the height, the width and, but for a bare number, the channels.
    pub fn shape(&self, layer: Layer) -> Vec<usize> {
        let channels = Some(self.channels(layer)).filter(|&count| count > 1 || layer == Layer::Attributes);
        [self.size[1] as usize, self.size[0] as usize].into_iter().chain(channels).collect()
    }
}

/// Gives a buffer a length. It is not cleared if it has that already.
pub(crate) fn fit<T: bytemuck::Zeroable>(buffer: &mut Vec<T>, len: usize) {
    if buffer.len() != len {
        // Zeroed pages come untouched, so the threads that draw them share the cost of the faults.
        *buffer = bytemuck::zeroed_vec(len);
    }
}

impl Outputs {
    /// The picture alone.
    pub const COLOR: Self = Self { color: true, ..Self::NONE };
    /// Depth alone.
    pub const DEPTH: Self = Self { depth: true, ..Self::NONE };

    /// The layers that are asked for.
    pub fn layers(self) -> impl Iterator<Item = Layer> {
        Layer::ALL.into_iter().filter(move |&layer| self.has(layer))
    }

    /// Whether either kind of colour is asked for.
    pub fn any_color(self) -> bool {
        self.color || self.linear
    }

    /// The layers but the two kinds of colour.
    pub fn ground_truth(self) -> Self {
        Self { color: false, linear: false, objects: false, ..self }
    }
}

impl FromIterator<Layer> for Outputs {
    fn from_iter<I: IntoIterator<Item = Layer>>(layers: I) -> Self {
        layers.into_iter().fold(Self::NONE, Self::with)
    }
}
