//! The clock of an animation.

use super::choices::neighbour;

/// One step of scrubbing, in seconds.
const STEP: f64 = 0.04;

/// One of a model's animations.
#[derive(Clone, Debug, PartialEq)]
pub struct Clip {
    /// Its name in the file.
    pub name: String,
    /// Its length in seconds. A program's own animation has no end.
    pub duration: f64,
}

/// A time in one of the clips.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[allow(missing_docs)]
pub struct Moment {
    pub clip: usize,
    pub time: f64,
}

/// Which moment is shown, and whether it moves on.
#[derive(Clone, Debug, Default)]
pub struct Playback {
    clips: Vec<Clip>,
    /// Without one, the model is at rest.
    moment: Option<Moment>,
    /// While it plays: what the viewer's clock read when the animation was at that moment.
    playing_since: Option<f64>,
}

impl Playback {
    /// It stands still, unless it has no end.
    pub fn new(clips: Vec<Clip>, moment: Option<Moment>, now: f64) -> Self {
        let is_endless = clips.iter().any(|clip| clip.duration.is_infinite());
        Self { clips, moment, playing_since: is_endless.then_some(now) }
    }

    /// Carries on with the clips of a file that has changed, if the current one is still there.
    pub fn carry_on_from(&mut self, earlier: &Self) {
        if earlier.moment.is_some_and(|moment| moment.clip < self.clips.len()) {
            self.moment = earlier.moment;
            self.playing_since = earlier.playing_since;
        }
    }

    pub fn is_playing(&self) -> bool {
        self.playing_since.is_some()
    }

    pub fn clip_count(&self) -> usize {
        self.clips.len()
    }

    /// The clip that plays, or that would.
    pub fn clip(&self) -> Option<&Clip> {
        self.clips.get(self.moment.unwrap_or_default().clip)
    }

    pub fn moment(&self, now: f64) -> Option<Moment> {
        let moment = self.moment?;
        let Some(since) = self.playing_since else { return Some(moment) };

        let time = (moment.time + now - since) % self.clip()?.duration;
        Some(Moment { time: to_milliseconds(time), ..moment })
    }

    /// How much of the clip has passed, if it has an end.
    pub fn progress(&self, now: f64) -> Option<f64> {
        let duration = Some(self.clip()?.duration).filter(|duration| duration.is_normal())?;
        Some((self.moment(now).unwrap_or_default().time / duration).clamp(0.0, 1.0))
    }

    pub fn play_or_pause(&mut self, now: f64) {
        let was_playing = self.is_playing();
        self.stop_at(self.moment(now).unwrap_or_default().time);
        if !was_playing {
            self.play(now);
        }
    }

    /// Pauses, so many steps further on.
    pub fn step(&mut self, steps: f64, now: f64) {
        self.stop_at(to_milliseconds(self.moment(now).unwrap_or_default().time + steps * STEP));
    }

    /// Pauses at a share of the clip.
    pub fn scrub(&mut self, share: f64) {
        self.stop_at(to_milliseconds(share * self.clip().map_or(0.0, |clip| clip.duration)));
    }

    /// Plays the next clip, or the one before, from its start.
    pub fn change_clip(&mut self, is_backwards: bool, now: f64) {
        if self.clips.len() > 1 {
            let clip = neighbour(self.moment.unwrap_or_default().clip, self.clips.len(), is_backwards);
            self.moment = Some(Moment { clip, time: 0.0 });
            self.play(now);
        }
    }

    fn play(&mut self, now: f64) {
        self.playing_since = self.clip().filter(|clip| clip.duration > 0.0).map(|_| now);
    }

    fn stop_at(&mut self, time: f64) {
        let Some(clip) = self.clip() else { return };
        let time = time.min(clip.duration).max(0.0);
        self.moment = Some(Moment { time, ..self.moment.unwrap_or_default() });
        self.playing_since = None;
    }
}

/// A round time makes a short command.
fn to_milliseconds(seconds: f64) -> f64 {
    (seconds * 1e3).round() / 1e3
}
