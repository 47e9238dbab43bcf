//! Finer views of the places where the eye would see a shadow map's texels.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use rastrum_math::Projection;
use rastrum_math::nalgebra::{Isometry3, Point3, Translation3, Vector2};

use super::view::{ShadowView, Shape};

/// A zoom is how many times a view's texels are halved. Texels under four pixels wide are let be.
const LEAST_ZOOM: u32 = 2;
/// Beyond this, `f32` has too few bits left.
const GREATEST_ZOOM: u32 = 12;

const MOST_CLOSE_UPS: usize = 4;

/// A close-up is made of cells, up to this many each way. They lie on a fixed grid, so that it stays
/// the same while the eye moves a little, and its texels do not crawl when it does change.
const CELLS: u32 = 8;

/// A patch of a surface that is in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Receiver {
    /// Its middle, in the world.
    pub position: Point3<f64>,
    /// How far it reaches from there.
    pub radius: f64,
    /// The width of a pixel there.
    pub pixel: f64,
}

impl Receiver {
    /// The surfaces in a picture of `size` pixels, from a small square picture of its `distances`.
    pub fn survey(
        pose: &Isometry3<f64>,
        projection: &Projection,
        size: [u32; 2],
        distances: &[f32],
    ) -> Vec<Self> {
        let side = distances.len().isqrt();
        let pixels_apart = f64::from(size[0].max(size[1])) / side as f64;
        let receiver = |(index, &distance): (usize, &f32)| {
            let center = [index % side, index / side].map(|at| at as f64 + 0.5);
            let position = pose * projection.point_at([side as u32; 2], center, distance.into());
            let pixel = projection.pixel_width(size[1], distance.into());
            (distance > 0.0).then_some(Self { position, radius: 2.0 * pixels_apart * pixel, pixel })
        };
        distances.iter().enumerate().filter_map(receiver).collect()
    }
}

/// The box round some receivers on a face of a view; one unit from the light, unless rays are parallel.
#[derive(Clone, Copy)]
struct Region {
    face: usize,
    zoom: u32,
    min: Vector2<f64>,
    max: Vector2<f64>,
    receivers: usize,
}

impl Region {
    fn union(self, other: Self) -> Self {
        Self {
            zoom: self.zoom.max(other.zoom),
            min: self.min.inf(&other.min),
            max: self.max.sup(&other.max),
            receivers: self.receivers + other.receivers,
            ..self
        }
    }
}

impl ShadowView {
    /// Whether pixels of this width, or wider ones, need no [close-ups](Self::close_ups) anywhere.
    pub fn is_sharp_for(&self, pixel: f64) -> bool {
        let farthest = self.projection.planes().1 / 2.0;
        self.zoom_for(pixel, farthest as f32) < LEAST_ZOOM
    }

    /// Up to four finer views, finest first, of the receivers that this one is too coarse for.
    pub fn close_ups(&self, receivers: &[Receiver]) -> Vec<Self> {
        let wanted: Vec<_> = receivers.iter().filter_map(|receiver| self.region_of(receiver)).collect();
        let finest = wanted.iter().map(|region| region.zoom).max().unwrap_or_default();

        // Two zooms share a close-up, and the last takes all that are left.
        let mut groups = BTreeMap::<_, Region>::new();
        for region in wanted {
            let band = ((finest - region.zoom) as usize / 2).min(MOST_CLOSE_UPS - 1);
            groups
                .entry((band, region.face))
                .and_modify(|group| *group = group.union(region))
                .or_insert(region);
        }
        let mut regions: Vec<_> = groups.into_values().collect();
        regions.sort_by_key(|region| Reverse(region.receivers));

        let finest_view =
            |region: &Region| (1..=region.zoom).rev().find_map(|zoom| self.zoomed(region, zoom));
        let mut views: Vec<_> = regions.iter().filter_map(finest_view).take(MOST_CLOSE_UPS).collect();
        views.sort_by(|a, b| a.texel.total_cmp(&b.texel));
        views
    }

    /// The zoom at which a texel is between one and two pixels wide.
    fn zoom_for(&self, pixel: f64, distance: f32) -> u32 {
        let pixels_per_texel = self.texel * f64::from(self.spread(distance)) / pixel;
        (pixels_per_texel as u32).max(1).ilog2().min(GREATEST_ZOOM)
    }

    /// There is none for a receiver that is sharp enough, or that the light does not reach.
    fn region_of(&self, receiver: &Receiver) -> Option<Region> {
        let place = self.locate(self.pose.inverse_transform_point(&receiver.position).cast::<f32>().into());
        let spread = f64::from(self.spread(place.distance));
        let middle = Vector2::<f32>::from(place.across).cast::<f64>() / spread;
        let reach = Vector2::repeat(receiver.radius / spread);

        let zoom = self.zoom_for(receiver.pixel, place.distance);
        let is_in_view = middle.amax() <= self.texel * f64::from(self.side) / 2.0;
        let region = Region {
            face: place.face as usize,
            zoom,
            min: middle - reach,
            max: middle + reach,
            receivers: 1,
        };
        (zoom >= LEAST_ZOOM && is_in_view).then_some(region)
    }

    /// There is none if the region would take too many texels.
    fn zoomed(&self, region: &Region, zoom: u32) -> Option<Self> {
        let longest_side = if self.shape == Shape::Cube { 2 * self.side } else { self.side };
        let texels_per_cell = longest_side / CELLS;
        let texel = self.texel / f64::from(1 << zoom);
        let cell = texel * f64::from(texels_per_cell);

        let first = (region.min / cell).map(f64::floor);
        let cells = ((region.max / cell).map(f64::ceil) - first).max().max(1.0);
        if cells > f64::from(CELLS) {
            return None;
        }

        let middle = first.add_scalar(cells / 2.0) * cell;
        let side = cells as u32 * texels_per_cell;
        let far = self.projection.planes().1;
        match self.shape {
            Shape::Parallel => {
                Self::parallel(self.pose * Translation3::from(middle.push(0.0)), side, texel, far)
            }
            _ => Self::cone(self.pose_of(region.face), side, texel, middle, far),
        }
    }
}
