//! When the next frame is drawn, and how coarsely.

/// How many of the window's pixels one pixel of a draft may span, each way.
const COARSENESS: [f64; 5] = [1.5, 2.0, 3.0, 4.0, 6.0];
/// A scene whose frames take longer than this is drafted while it moves…
const SLOW: f64 = 1.0 / 40.0;
/// …at the finest size that should take no longer than this.
const QUICK: f64 = 1.0 / 60.0;
/// A draft is not made coarser to save less than this share of what a frame takes at any size.
const WORTH_SAVING: f64 = 0.25;

/// Keeps frames to the screen's rate, and as fine as that allows.
///
/// It takes a frame to cost `fixed + per_picture · share`, where the share is that of the window's pixels
/// which are drawn. Posing, vertices and shadow maps are in the fixed part, and no draft makes that smaller.
#[derive(Clone, Debug)]
pub struct Pace {
    /// The seconds between two pictures on the screen.
    pub period: f64,
    /// No frame starts before this time.
    pub due: f64,
    /// The seconds that a frame takes at any size.
    fixed: f64,
    /// The further seconds that it takes for all pixels, as judged from each of the last two frames.
    per_picture: [f64; 2],
    last: Option<Timing>,
}

/// How long a frame took for its share of the pixels.
#[derive(Clone, Copy, Debug)]
struct Timing {
    seconds: f64,
    share: f64,
}

impl Default for Pace {
    fn default() -> Self {
        Self { period: QUICK, due: 0.0, fixed: 0.0, per_picture: [f64::INFINITY; 2], last: None }
    }
}

fn share_at(coarseness: f64) -> f64 {
    1.0 / (coarseness * coarseness)
}

impl Pace {
    pub fn start_frame(&mut self, now: f64) {
        // Counting from when it was due keeps a late wake-up from lowering the rate.
        self.due = (self.due + self.period).max(now);
    }

    pub fn record(&mut self, seconds: f64, coarseness: f64) {
        let share = share_at(coarseness);
        // Two frames of different sizes give the line through both.
        if let Some(last) = self.last.filter(|last| last.share != share) {
            let slope = (seconds - last.seconds) / (share - last.share);
            self.fixed = seconds - slope * share;
        }
        self.fixed = self.fixed.clamp(0.0, seconds);
        self.per_picture = [self.per_picture[1], (seconds - self.fixed) / share];
        self.last = Some(Timing { seconds, share });
    }

    /// Forgets the frames of another scene.
    pub fn forget(&mut self) {
        *self = Self { period: self.period, due: self.due, ..Self::default() };
    }

    /// How many of the window's pixels one pixel spans, each way, in the next frame of something that moves.
    pub fn coarseness(&self) -> f64 {
        // One slow frame may be a busy machine, or a cache being filled.
        let per_picture = self.per_picture[0].min(self.per_picture[1]);
        if self.last.is_none() || self.fixed + per_picture <= SLOW {
            return 1.0;
        }

        let time_for_pixels = (QUICK - self.fixed).max(WORTH_SAVING * self.fixed);
        let coarsest = COARSENESS[COARSENESS.len() - 1];
        COARSENESS
            .into_iter()
            .find(|&step| per_picture * share_at(step) <= time_for_pixels)
            .unwrap_or(coarsest)
    }
}
