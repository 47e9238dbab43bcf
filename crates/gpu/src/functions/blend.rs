//! The steps of blending a pixel's fragments, which have `N` samples. WGSL walks their list.

use std::array;

use rastrum_math::trace::{self, Port, Traced};
use rastrum_math::{Ints, Mask, Real, Rgb};
use rastrum_raster::{Plane, shares};

use super::{Lane, read, write};

/// For each channel and sample, a share of light.
type Shares<const N: usize> = [[Lane; N]; 3];

/// The names of the ports of one `Layer` in `wgsl/layers.wgsl`.
struct Layer {
    depths: &'static str,
    id: &'static str,
    samples: &'static str,
    passing: &'static str,
}

const OWN: Layer =
    Layer { depths: "own.depths", id: "own.id", samples: "own.samples", passing: "own.passing" };
const OTHER: Layer =
    Layer { depths: "other.depths", id: "other.id", samples: "other.samples", passing: "other.passing" };

impl Layer {
    fn plane(&self, sample: usize) -> Plane {
        let depth: Lane = trace::input(Port::at(self.depths, sample));
        let id: Ints<Traced> = trace::input(Port::new(self.id));
        Plane { depth: depth.store(), ids: id.store() }
    }

    fn covers<const N: usize>(&self) -> [Mask<Traced>; N] {
        let samples: Ints<Traced> = trace::input(Port::new(self.samples));
        array::from_fn(|sample| !(samples & (1_i32 << sample)).equals(0))
    }

    /// A gap lets all pass.
    fn passing<const N: usize>(&self) -> Shares<N> {
        let covers = self.covers::<N>();
        let channels = read::<Rgb<Lane>>(self.passing).to_array();
        channels.map(|share| covers.map(|is_covered| Lane::select(is_covered, share, Lane::literal(1.0))))
    }
}

fn read_shown<const N: usize>() -> Shares<N> {
    array::from_fn(|channel| array::from_fn(|sample| trace::input(Port::at("shown", channel * N + sample))))
}

/// Changes each share of the port `shown`, by its channel and sample.
fn update_shown<const N: usize>(change: impl Fn(Lane, usize, usize) -> Lane) {
    for (index, &share) in read_shown::<N>().as_flattened().iter().enumerate() {
        trace::output(Port::at("shown", index), change(share, index / N, index % N));
    }
}

/// Dims what is shown of `own` where `other` is nearer.
pub fn dim<const N: usize>() {
    let is_nearer: [_; N] = array::from_fn(|sample| {
        let Plane { depth, ids } = OTHER.plane(sample);
        OWN.plane(sample).is_hidden_by::<Traced>(depth.load(), ids.load())
    });
    let passing = OTHER.passing::<N>();
    update_shown::<N>(|shown, channel, sample| {
        shares::dimmed_if(is_nearer[sample], shown, passing[channel][sample])
    });
}

/// Scales the light of `own` by what is shown of it.
pub fn weigh<const N: usize>() {
    write("light", weighed(read_shown::<N>()));
}

fn weighed<const N: usize>(shown: Shares<N>) -> Rgb<Lane> {
    let covers = OWN.covers();
    // The light has been multiplied by alpha already.
    let weights = shown.map(|shown| shares::weight(Lane::literal(1.0), shown, covers));
    read::<Rgb<Lane>>("light") * Rgb::from(weights)
}

/// Adds `own` to its pixel, where the port `shown` is now what shows of the backdrop. Fragments that have not been
/// weighed hide none of each other.
pub fn add_layer<const N: usize>(is_weighed: bool) {
    let light = if is_weighed { read("light") } else { weighed([[Lane::literal(1.0); N]; 3]) };
    write("all_light", read::<Rgb<Lane>>("all_light") + light);
    let passing = OWN.passing::<N>();
    update_shown::<N>(|shown, channel, sample| shares::dimmed(shown, passing[channel][sample]));
}

/// The share of the backdrop that shows in the whole pixel.
pub fn through<const N: usize>() -> Rgb<Lane> {
    let mean = |shown: [Lane; N]| shown.into_iter().fold(Lane::literal(0.0), shares::add_sample::<_, N>);
    read_shown::<N>().map(mean).into()
}
