//! Points that sample a surface.

mod planes;

use foldhash::HashMap;
use rastrum_math::Aabb;
use rastrum_math::nalgebra::{Point3, Vector3};

pub use self::planes::FittedPlanes;

/// This share of the points is surely the subject. It leaves room for a tenth of strays.
const CORE: f64 = 0.85;
/// A cloud that reaches no further than this many radii of its core is all subject.
const COMPACT: f64 = 2.5;
/// Points count as joined if they lie in neighbouring cells, of which this many span the core's radius.
const CELLS: f64 = 4.0;

/// How many points are looked at to find the core, and to follow what is joined to it.
const SAMPLES: [usize; 2] = [2048, 32768];

/// The subject of a cloud: its points, but for far strays and a distant background.
#[derive(Clone, Debug)]
pub struct Cloud {
    /// The box round the subject.
    pub bounds: Aabb,
    /// About how many points it has.
    pub count: f64,
    /// If any points were left out, a sample of the others.
    pub sample: Option<Vec<Point3<f64>>>,
}

impl Cloud {
    /// Fewer points than this are markers, not samples of a surface.
    pub const FEWEST_POINTS: usize = 200;

    /// Finds the subject among `count` points within `bounds`. It asks `point` for some thousands.
    pub fn new(count: usize, bounds: Aabb, point: impl Fn(usize) -> Point3<f64>) -> Self {
        let whole = Self { bounds, count: count as f64, sample: None };
        let Some((center, radius)) = core(&sample(count, SAMPLES[0], &point)) else { return whole };
        let reach = (bounds.max - center).sup(&(center - bounds.min)).max();
        if reach <= COMPACT * radius {
            return whole;
        }

        let points = sample(count, SAMPLES[1], &point);
        let kept = joined_to_core(&points, center, radius);
        Self {
            bounds: kept.iter().copied().collect(),
            count: count as f64 * kept.len() as f64 / points.len() as f64,
            sample: Some(kept),
        }
    }

    /// About how far apart neighbouring points lie.
    pub fn spacing(&self) -> f64 {
        // Half of a box's area is about that of a ball, a statue or a landscape that fills it.
        let size = self.bounds.size();
        (size.dot(&size.yzx()) / self.count).sqrt()
    }
}

/// At most `most` finite points. Steps of the golden ratio fall in with no pattern of a scan.
fn sample(count: usize, most: usize, point: impl Fn(usize) -> Point3<f64>) -> Vec<Point3<f64>> {
    let pick = |step: usize| {
        let share = (step as f64 * std::f64::consts::GOLDEN_RATIO).fract();
        if count <= most { step } else { (share * count as f64) as usize }
    };
    let points = (0..count.min(most)).map(pick).map(point);
    points.filter(|point| point.iter().all(|value| value.is_finite())).collect()
}

/// The centre and the radius of a ball that holds most of the points, if that has any size.
fn core(points: &[Point3<f64>]) -> Option<(Point3<f64>, f64)> {
    let median = |axis: usize| quantile(points.iter().map(|point| point[axis]).collect(), 0.5);
    let center = Point3::new(median(0)?, median(1)?, median(2)?);
    let radius = quantile(points.iter().map(|point| (point - center).norm()).collect(), CORE)?;
    (radius > 0.0).then_some((center, radius))
}

fn quantile(mut values: Vec<f64>, share: f64) -> Option<f64> {
    let rank = (values.len().checked_sub(1)? as f64 * share) as usize;
    Some(*values.select_nth_unstable_by(rank, f64::total_cmp).1)
}

/// Floods a grid from the core, so that a mast or a wing stays and what floats apart does not.
fn joined_to_core(points: &[Point3<f64>], center: Point3<f64>, radius: f64) -> Vec<Point3<f64>> {
    let cell_of = |point: &Point3<f64>| grid_cell((point - center) * (CELLS / radius));
    let mut is_reached: HashMap<_, _> = points.iter().map(|point| (cell_of(point), false)).collect();

    let mut pending: Vec<_> =
        points.iter().filter(|point| (*point - center).norm() <= radius).map(cell_of).collect();
    while let Some(cell) = pending.pop() {
        if let Some(reached @ false) = is_reached.get_mut(&cell) {
            *reached = true;
            pending.extend(around(cell));
        }
    }
    points.iter().filter(|point| is_reached[&cell_of(point)]).copied().collect()
}

/// The cell of a place that is given in cells. Far places share the outermost ones.
fn grid_cell(place: Vector3<f64>) -> Vector3<i16> {
    place.map(|along| along.floor().clamp(-32000.0, 32000.0) as i16)
}

/// A cell and the 26 that touch it.
fn around(cell: Vector3<i16>) -> impl Iterator<Item = Vector3<i16>> {
    (0..27).map(move |at| cell + Vector3::new(at % 3, at / 3 % 3, at / 9).add_scalar(-1))
}
