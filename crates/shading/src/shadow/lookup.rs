//! Reading shadow maps.

use std::sync::Arc;

use rastrum_math::nalgebra::{Point3, Translation3};
use rastrum_math::{Floats, Mask, Matrix, Real, Simd, Vec2, Vec3, gather4};

use super::ShadowMap;
use super::view::Place;

/// How many texels a point is lifted off its surface. The filter reaches 2√2 to the side, so no
/// plane can shadow itself, whatever its slope and whatever the scale of the scene.
const LIFT: f32 = 3.0;

/// A light's shadow maps, for points that are given as offsets from the eye.
#[derive(Clone, Debug)]
pub struct PlacedShadow {
    close_ups: Vec<PlacedMap>,
    whole: PlacedMap,
}

#[derive(Clone, Debug)]
struct PlacedMap {
    map: Arc<ShadowMap>,
    to_light: Matrix<3, 4>,
    /// The column and row where the filter starts for a point on the view's axis.
    start_on_axis: Vec2,
}

/// The 4×4 texels round a point.
struct Taps<R> {
    face: R,
    /// The column and row of the first, with the fraction that the filter is shifted by.
    start: Vec2<R>,
    /// A texel lets light through if its distance is at least this.
    reached: R,
}

impl<R: Real> Taps<R> {
    /// A distance of 0 stands for no surface at all.
    #[inline(always)]
    fn is_lit(&self, distance: R) -> R::Mask {
        distance.at_least(self.reached) | distance.at_most(0.0)
    }
}

impl PlacedShadow {
    /// Takes the maps finest first. The last serves wherever no other does.
    pub fn new(maps: impl IntoIterator<Item = Arc<ShadowMap>>, eye: &Point3<f64>) -> Option<Self> {
        let mut close_ups: Vec<_> = maps.into_iter().map(|map| PlacedMap::new(map, eye)).collect();
        let whole = close_ups.pop()?;
        Some(Self { close_ups, whole })
    }

    pub fn maps(&self) -> impl Iterator<Item = &Arc<ShadowMap>> {
        self.close_ups.iter().chain([&self.whole]).map(|placed| &placed.map)
    }

    /// The share of the light that reaches a point, by the finest map that holds it.
    #[inline(always)]
    pub fn visibility<S: Simd>(&self, position: Vec3<Floats<S>>, normal: Vec3<Floats<S>>) -> Floats<S> {
        S::vectorize(
            #[inline(always)]
            || {
                let mut share = Floats::from(0.0);
                let mut waiting = Mask::from(true);
                for close_up in &self.close_ups {
                    let taps = close_up.taps(position, normal);
                    let served = waiting & close_up.holds(&taps);
                    if served.any() {
                        share = Floats::select(served, close_up.filter(&taps), share);
                        waiting &= !served;
                    }
                }
                if waiting.any() {
                    let taps = self.whole.taps(position, normal);
                    share = Floats::select(waiting, self.whole.filter(&taps), share);
                }
                share
            },
        )
    }
}

impl PlacedMap {
    fn new(map: Arc<ShadowMap>, eye: &Point3<f64>) -> Self {
        let view = &map.view;
        let to_light = (view.pose.inverse() * Translation3::from(*eye)).to_homogeneous();
        let middle = f64::from(view.side) / 2.0 - 1.5;
        let offset = view.offset / view.texel;
        let start_on_axis = Vec2::new((middle - offset.x) as f32, (middle + offset.y) as f32);
        Self { map, to_light: to_light.fixed_rows::<3>(0).into_owned().into(), start_on_axis }
    }

    #[inline(always)]
    fn locate<R: Real>(&self, position: Vec3<R>) -> Place<R> {
        self.map.view.locate(self.to_light.times(position.to_array()).into())
    }

    #[inline(always)]
    fn taps<R: Real>(&self, position: Vec3<R>, normal: Vec3<R>) -> Taps<R> {
        let view = &self.map.view;
        let lift = view.spread(self.locate(position).distance.abs()) * (LIFT * view.texel as f32);
        let Place { face, across, distance } = self.locate(position + normal * lift);
        let texel = view.spread(distance) * view.texel as f32;
        Taps {
            face,
            start: Vec2::new(across.x, -across.y) / texel + self.start_on_axis.broadcast(),
            reached: distance * (1.0 - 1e-6) - texel * 0.5,
        }
    }

    fn last_start(&self) -> f32 {
        (self.map.view.side - 4) as f32
    }

    #[inline(always)]
    fn holds<R: Real>(&self, taps: &Taps<R>) -> R::Mask {
        let Vec2 { x, y } = taps.start;
        x.min(y).at_least(0.0) & x.max(y).at_most(self.last_start()) & taps.reached.greater(0.0)
    }

    /// The lit share of a box of 3×3 texels, which overlaps 4×4.
    #[inline(always)]
    fn filter<S: Simd>(&self, taps: &Taps<Floats<S>>) -> Floats<S> {
        let side = self.map.view.side as i32;
        let start = taps.start.clamp(0.0, self.last_start());
        let column = start.x.to_int();
        let row = start.y.to_int();
        let right = start.x - column.to_float();
        let down = start.y - row.to_float();
        let first = (taps.face.to_int() * side + row) * side + column;

        let mut sum = Floats::from(0.0);
        for (row, weight) in [down.complement(), 1.0.into(), 1.0.into(), down].into_iter().enumerate() {
            let [a, b, c, d] = gather4(&self.map.distances, first + row as i32 * side);
            let inner = Floats::from_mask(taps.is_lit(b)) + Floats::from_mask(taps.is_lit(c));
            sum +=
                (right.complement().masked(taps.is_lit(a)) + inner + right.masked(taps.is_lit(d))) * weight;
        }
        sum / 9.0
    }
}
