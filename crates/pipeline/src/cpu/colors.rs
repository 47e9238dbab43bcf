//! The colours of a batch: its fragment shader, then tone mapping and the wireframe.

use rastrum_math::{Barycentrics, Staged, Vec2};
use rastrum_raster::{Shaded, overlay_edges};
use rastrum_shading::{
    CornerColors, FragmentBatch, Pass, Screen, ShaderScratch, TilePlace, ToneMap, expose_all,
};

use super::Drawing;
use super::located::Located;
use crate::Frequency;
use crate::plan::Draw;

#[derive(Default)]
pub struct Colors {
    pub shaded: Shaded,
    pub scratch: ShaderScratch,
    at_corners: CornerColors,
}

/// Where in their triangles some packets are shaded.
struct Samples<'a> {
    packets: &'a [Barycentrics],
    /// Set if they are pixels.
    tile: Option<&'a TilePlace>,
    /// The place of the first one's result.
    first: usize,
}

impl Colors {
    /// Makes room for so many packets.
    pub fn begin(&mut self, drawing: &Drawing, packets: usize) {
        self.scratch.set_simd(drawing.rasterizer.simd);
        self.scratch.lookups().0.set_visit(drawing.visit);
        self.shaded.has_filters = false;
        if self.shaded.colors.len() < packets {
            self.shaded.colors.resize(packets, Default::default());
            self.shaded.filters.resize(packets, Default::default());
            self.shaded.blendings.resize(packets, Default::default());
        }
    }

    /// Leaves in alpha which samples the shader keeps.
    pub fn test(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        located: &Located,
        tile: &TilePlace,
        first: usize,
    ) {
        let pixels = Samples { packets: located.locator.fragments(), tile: Some(tile), first };
        self.shade(drawing, draw, located, Pass::Coverage, pixels);
    }

    pub fn paint(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        located: &Located,
        tile: &TilePlace,
        first: usize,
    ) {
        let settings = drawing.settings;
        let packets = located.locator.fragments();
        match settings.frequency {
            Frequency::Phong => {
                self.shade(drawing, draw, located, Pass::Color, Samples { packets, tile: Some(tile), first })
            }
            Frequency::Gouraud => self.shade_places(drawing, draw, located, &CornerColors::CORNERS, first),
            Frequency::Flat => self.shade_places(drawing, draw, located, &[CornerColors::CENTROID], first),
        }

        let colors = &mut self.shaded.colors[first..][..packets.len()];
        let (exposure, tone_map) = if draw.traits.tone_mapped {
            (settings.exposure, settings.tone_map)
        } else {
            (1.0, ToneMap::None)
        };
        if drawing.outputs.linear {
            expose_all(settings.simd, exposure, colors);
        } else {
            tone_map.apply_all(settings.simd, exposure, colors);
        }

        if let Some(ink) = settings.wireframe.filter(|_| draw.is_inked) {
            overlay_edges(settings.simd, packets, ink, settings.line_width * drawing.scale as f32, colors);
        }
    }

    /// Shades each triangle at its corners, or at one place for all three, and interpolates the results.
    fn shade_places(
        &mut self,
        drawing: &Drawing,
        draw: &Draw,
        located: &Located,
        places: &[Vec2],
        first: usize,
    ) {
        let simd = drawing.rasterizer.simd;
        let triangles = first..first + located.locator.triangles().len();
        for corner in 0..3 {
            if let Some(&weights) = places.get(corner) {
                let packets: Staged<_> = located.locator.places(weights).collect();
                self.shade(
                    drawing,
                    draw,
                    located,
                    Pass::Color,
                    Samples { packets: &packets, tile: None, first },
                );
            }
            self.at_corners.set(
                simd,
                corner,
                &self.shaded.colors[triangles.clone()],
                &self.shaded.filters[triangles.clone()],
            );
        }
        let Shaded { colors, filters, .. } = &mut self.shaded;
        self.at_corners.interpolate(
            simd,
            located.locator.fragments(),
            &mut colors[first..],
            &mut filters[first..],
        );
    }

    fn shade(&mut self, drawing: &Drawing, draw: &Draw, located: &Located, why: Pass, samples: Samples) {
        let Samples { packets, tile, first } = samples;
        let filter_count = if draw.traits.transparency.has_filter() { packets.len() } else { 0 };
        let size = Vec2::from(drawing.rasterizer.size().map(|side| (side as usize / drawing.scale) as f32));
        let batch = FragmentBatch {
            varyings: &located.varyings,
            packets,
            lighting: drawing.lighting,
            screen: Screen { size, projection: drawing.projection, corners: &located.clip, tile },
            pass: why,
            colors: &mut self.shaded.colors[first..][..packets.len()],
            filters: &mut self.shaded.filters[first..][..filter_count],
        };
        drawing.culler.with_fragment_stage(draw, why, |stage| stage.shade_batch(batch, &mut self.scratch));
    }
}
