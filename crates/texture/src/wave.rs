//! The stripes of marble and wood, and what a pixel sees of them.

use std::f32::consts::PI;

use rastrum_math::Real;

use crate::average::Average;

/// A function with a period of 1.
#[derive(Clone, Copy)]
pub enum Wave {
    /// Light, with a thin dark line.
    Vein,
    /// A year's growth: it lightens quickly and darkens slowly.
    Ring,
}

impl Wave {
    #[inline(always)]
    fn at<R: Real>(self, phase: R) -> R {
        match self {
            Self::Vein => (phase * PI).sin().abs().sqrt(),
            Self::Ring => {
                let age = phase - phase.floor();
                age.smoothstep(0.0, 0.15) - age.smoothstep(0.35, 1.0)
            }
        }
    }

    /// Its integral over a period.
    const fn mean(self) -> f32 {
        match self {
            Self::Vein => 0.7628,
            Self::Ring => 0.6,
        }
    }

    /// Its mean over a pixel, where it repeats `frequency` times in each unit of a `coordinate`.
    #[inline(always)]
    pub fn average<R: Real>(self, coordinate: Average<R>, frequency: f32) -> R {
        let phase = coordinate.mean * frequency;
        let width = coordinate.width() * frequency;

        let step = width.min(1.0) * 0.125;
        let inner = self.at(phase - step) + self.at(phase + step);
        let outer = self.at(phase - step * 3.0) + self.at(phase + step * 3.0);

        // Four taps cannot follow more than about a period.
        ((inner + outer) * 0.25).lerp(self.mean(), width.smoothstep(0.5, 1.25))
    }
}
