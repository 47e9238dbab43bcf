//! When the next frame is drawn, and how coarsely.

/// How many of the window's pixels one pixel of a draft may span, each way.
const COARSENESS: [f64; 5] = [1.5, 2.0, 3.0, 4.0, 6.0];
/// A scene whose frames take longer than this is drafted while it moves…
const SLOW: f64 = 1.0 / 40.0;
/// …at the finest size that should take no longer than this.
const QUICK: f64 = 1.0 / 60.0;

/// Keeps frames to the screen's rate, and as fine as that allows.
#[derive(Clone, Debug)]
pub struct Pace {
    /// The seconds between two pictures on the screen.
    pub period: f64,
    /// No frame starts before this time.
    pub due: f64,
    /// What the last two frames would have taken at full size.
    costs: [f64; 2],
}

impl Default for Pace {
    fn default() -> Self {
        Self { period: QUICK, due: 0.0, costs: [f64::INFINITY; 2] }
    }
}

impl Pace {
    pub fn start_frame(&mut self, now: f64) {
        // Counting from when it was due keeps a late wake-up from lowering the rate.
        self.due = (self.due + self.period).max(now);
    }

    pub fn record(&mut self, seconds: f64, coarseness: f64) {
        self.costs = [self.costs[1], seconds * coarseness * coarseness];
    }

    /// Forgets the frames of another scene.
    pub fn forget(&mut self) {
        self.costs = Self::default().costs;
    }

    /// That of the next frame of something that moves.
    pub fn coarseness(&self) -> f64 {
        // One slow frame may be a busy machine, or a cache being filled.
        let cost = self.costs[0].min(self.costs[1]);
        if cost <= SLOW || cost.is_infinite() {
            return 1.0;
        }
        let coarsest = COARSENESS[COARSENESS.len() - 1];
        COARSENESS.into_iter().find(|step| cost / (step * step) <= QUICK).unwrap_or(coarsest)
    }
}
