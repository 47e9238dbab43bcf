//! The fragment stage: which samples a fragment keeps, and its colour.

use std::slice;

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{Barycentrics, Mask, Packet, Real, Rgb, Rgba, Triangles, Vec2, Vec4};
use rastrum_pipeline::plan::{Draw, Placement};
use rastrum_pipeline::{Frequency, PassPicture};
use rastrum_raster::{Locator, locate_pixels, overlay_edges, shares};
use rastrum_shading::{
    CornerColors, FragmentBatch, Pass, Screen, TilePlace, ToneMap, Transparency, expose_all,
};

use super::{Lane, Scratch, TRACED, connect, read, read_from, write};

/// Where the port `pixel` lies in a triangle.
pub fn locate(picture: &PassPicture, draw: &Draw, corners: [Vec4<Lane>; 3]) -> Barycentrics {
    let mut at = locate_pixels(corners, picture.rasterizer.size(), read("pixel"), picture.interpolation);
    let front_facing = match draw.placement {
        Placement::Unwrapped => Mask::from(true),
        _ => Mask::from_stored(at.front_facing) ^ trace::input::<Mask<Traced>>(Port::new("is_mirrored")),
    };
    at.front_facing = front_facing.stored();
    at
}

/// Takes up what [`corners`](super::vertex::corners) has left in the ports.
pub fn read_triangle(scratch: &mut Scratch) {
    connect("varyings", scratch.varyings.first_triangle());
    scratch.clip.set_positions(TRACED, &[Triangles::new(&read_corners("clip"), Packet::default(), 0)]);
}

pub fn read_corners(name: &'static str) -> [Vec4<Lane>; 3] {
    [0, 4, 8].map(|first| read_from(name, first))
}

/// A draw's fragment shader, with all that stays the same from run to run.
pub struct Shader<'a> {
    pub picture: &'a PassPicture<'a>,
    pub draw: &'a Draw,
    pub scratch: &'a mut Scratch,
}

/// A colour and a filter.
type Results = ([Rgba<Packet>; 1], [Rgb<Packet>; 1]);

impl Shader<'_> {
    pub fn run(&mut self, pass: Pass, at: &Barycentrics, is_pixel: bool) -> Results {
        let Self { picture, draw, .. } = *self;
        let Scratch { varyings, clip, shader, .. } = &mut *self.scratch;
        let step = 1.0 / picture.scale as f32;
        let tile = TilePlace {
            first: Vec2::splat(0.5 * step),
            step,
            samples: picture.rasterizer.samples.positions(),
            toward_eye: picture.rays.toward_eye([0; 2]).filter(|_| !picture.lighting.is_seen_head_on),
        };
        let size = Vec2::from(picture.rasterizer.size().map(|side| side as f32 * step));

        let (mut colors, mut filters) = Results::default();
        let batch = FragmentBatch {
            varyings,
            packets: slice::from_ref(at),
            lighting: picture.lighting,
            screen: Screen {
                size,
                projection: picture.projection,
                corners: clip,
                tile: is_pixel.then_some(&tile),
            },
            pass,
            colors: &mut colors,
            filters: &mut filters[..usize::from(draw.traits.transparency.has_filter())],
        };
        picture.culler.with_fragment_stage(draw, pass, |stage| stage.shade_batch(batch, shader));
        (colors, filters)
    }

    /// Shades the triangle at its corners, or at one place for all three, and interpolates the results.
    fn run_at_places(&mut self, places: &[Vec2], at: &Barycentrics) -> Results {
        let mut at_corners = CornerColors::default();
        let mut results = Results::default();
        for corner in 0..3 {
            if let Some(weights) = places.get(corner) {
                let place = Barycentrics {
                    weights: weights.to_packet(),
                    per_x: Vec2::new(Locator::PLACE_STEP, 0.0).to_packet(),
                    per_y: Vec2::new(0.0, Locator::PLACE_STEP).to_packet(),
                    ..*at
                };
                results = self.run(Pass::Color, &place, false);
            }
            at_corners.set(TRACED, corner, &results.0, &results.1);
        }
        at_corners.interpolate(TRACED, slice::from_ref(at), &mut results.0, &mut results.1);
        results
    }
}

/// Whether the fragment is discarded at the port `offset`, and whether its samples may differ in that.
pub fn coverage(picture: &PassPicture, draw: &Draw, scratch: &mut Scratch) {
    let corners = read_corners("located");
    let mut at = locate(picture, draw, corners);
    let offset = read("offset");
    at.weights = at.weights_at::<Traced>(offset).store();
    at.pixels = (at.pixels.load() + offset).store();

    let mut is_discarded = Mask::from(false);
    let mut is_doubtful = Mask::from(false);
    if draw.traits.discards {
        read_triangle(scratch);
        let ([verdict], _) = Shader { picture, draw, scratch }.run(Pass::Coverage, &at, true);
        is_discarded = verdict.r.load::<Traced>().greater(0.0);
        is_doubtful = verdict.g.load::<Traced>().greater(0.0);
    }
    if let Some(misses) = picture.culler.vertex_input(draw).misses_disc(corners[0].w, at.weights.load()) {
        is_discarded |= misses;
        is_doubtful = Mask::from(true);
    }
    trace::output(Port::new("is_discarded"), is_discarded);
    trace::output(Port::new("is_doubtful"), is_doubtful);
}

/// The light that the fragment adds, and the share of what lies behind it that passes.
pub fn shade(picture: &PassPicture, draw: &Draw, scratch: &mut Scratch) {
    let settings = picture.settings;
    let is_opaque = draw.traits.transparency == Transparency::Opaque;
    let mut at = locate(picture, draw, read_corners("located"));
    if draw.traits.discards && is_opaque {
        at.weights = at.weights_at::<Traced>(read("offset")).store();
    }

    read_triangle(scratch);
    let mut shader = Shader { picture, draw, scratch };
    let (mut colors, [filter]) = match settings.frequency {
        Frequency::Phong => shader.run(Pass::Color, &at, true),
        Frequency::Gouraud => shader.run_at_places(&CornerColors::CORNERS, &at),
        Frequency::Flat => shader.run_at_places(&[CornerColors::CENTROID], &at),
    };

    let (exposure, tone_map) =
        if draw.traits.tone_mapped { (settings.exposure, settings.tone_map) } else { (1.0, ToneMap::None) };
    if picture.outputs.linear {
        expose_all(TRACED, exposure, &mut colors);
    } else {
        tone_map.apply_all(TRACED, exposure, &mut colors);
    }
    if let Some(ink) = settings.wireframe.filter(|_| draw.is_inked) {
        overlay_edges(TRACED, &[at], ink, settings.line_width * picture.scale as f32, &mut colors);
    }

    let color = colors[0].load::<Traced>();
    let alpha = if is_opaque { Lane::literal(1.0) } else { color.a };
    write("light", color.rgb() * alpha);
    write(
        "passing",
        Rgb::from(filter.load::<Traced>().to_array().map(|filter| shares::passing(alpha, filter))),
    );
}
