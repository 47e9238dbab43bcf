//! Which work comes next, and what its outcome changes.

use super::playback::Playback;
use super::{Controls, Order, Outcome, Shown, Summary, Tone};
use crate::Event;

/// A draft is drawn again at full size once the view has stood for this many seconds.
const SETTLING: f64 = 0.15;
/// The seconds between two looks at the progress of a load.
const PROGRESS_TICK: f64 = 0.05;

impl Controls {
    /// The next piece of work, if one is due and the last has its outcome.
    pub fn next_order(&mut self, now: f64) -> Option<Order> {
        if self.under_way.is_some() {
            return None;
        }
        self.under_way = self.errands.pop_front().or_else(|| self.upkeep(now));
        self.under_way.clone()
    }

    /// The work that brings the picture up to date.
    fn upkeep(&mut self, now: f64) -> Option<Order> {
        if self.is_closing {
            return None;
        }
        if self.unrest.take_if(|(_, due)| *due <= now).is_some() {
            self.loading_since.get_or_insert(now);
            return Some(Order::Refresh(self.size));
        }
        if self.home.as_ref()?.1 != self.size {
            return Some(Order::Frame(self.size));
        }
        if self.next_frame_at(now)? > now {
            return None;
        }

        let view = self.view(now)?;
        let is_moving = self.playback.is_playing() || !self.is_up_to_date(now);
        self.pace.start_frame(now);
        Some(Order::Draw { view, coarseness: if is_moving { self.pace.coarseness() } else { 1.0 } })
    }

    fn is_up_to_date(&self, now: f64) -> bool {
        self.shown.as_ref().map(|shown| &shown.view) == self.view(now).as_ref()
    }

    fn next_frame_at(&self, now: f64) -> Option<f64> {
        self.home.as_ref()?;
        if self.playback.is_playing() || !self.is_up_to_date(now) {
            return Some(self.pace.due);
        }
        self.shown.as_ref()?.sharpen_at
    }

    /// When to ask for an order again, or to show a load's progress. Without a time, nothing happens
    /// until there is an input or an outcome.
    pub fn wake_at(&self, now: f64) -> Option<f64> {
        if self.under_way.is_some() {
            return self.loading_since.map(|_| now + PROGRESS_TICK);
        }
        if !self.errands.is_empty() {
            return Some(now);
        }
        let times = [self.unrest.map(|(_, due)| due), self.next_frame_at(now)];
        times.into_iter().flatten().reduce(f64::min).filter(|_| !self.is_closing)
    }

    /// Whether the work that is under way is no longer wanted, and should be interrupted.
    pub fn is_busy_in_vain(&self, now: f64) -> bool {
        match &self.under_way {
            None | Some(Order::Save(_)) => false,
            Some(_) if self.is_closing || self.is_leaving() => true,
            // Sharpening may take long, and must not hold up the next move.
            Some(Order::Draw { view, .. }) => {
                self.shown.as_ref().is_some_and(|shown| shown.view == *view) && !self.is_up_to_date(now)
            }
            Some(_) => false,
        }
    }

    /// Whether another model waits to be read.
    fn is_leaving(&self) -> bool {
        self.errands.iter().any(|order| matches!(order, Order::Open(..)))
    }

    /// Takes the outcome of the last order.
    pub fn receive(&mut self, outcome: Outcome, now: f64) {
        let Some(order) = self.under_way.take() else { return };
        if self.is_leaving() && !matches!(order, Order::Save(_)) {
            return;
        }

        match (order, outcome) {
            (Order::Open(_, size) | Order::Refresh(size), Outcome::Opened(summary)) => {
                self.take_model(*summary, size, now);
            }
            (Order::Frame(size), Outcome::Framed(home)) => self.home = Some((home, size)),
            // A scene that cannot be framed just now keeps its view.
            (Order::Frame(size), _) => self.home.iter_mut().for_each(|home| home.1 = size),
            (Order::Draw { view, coarseness }, Outcome::Drawn { picture, size, seconds }) => {
                if self.shown.as_ref().is_some_and(|shown| shown.has_failed) {
                    self.message = None;
                }
                let sharpen_at = (coarseness > 1.0).then_some(now + SETTLING);
                self.shown = Some(Shown { view, has_failed: false, sharpen_at });
                self.picture = Some(picture);
                self.timing = Some((size, seconds));
                self.loading_since = None;
                self.pace.record(seconds, coarseness);
                self.events.push(Event::Shown { size, seconds });
            }
            (Order::Pick { sets_pivot: true, .. }, Outcome::Picked(Some(pick))) => {
                self.move_camera(|orbit| orbit.center_on(pick.position));
            }
            (_, Outcome::Picked(pick)) => {
                self.message = pick.as_ref().map(|pick| (pick.to_string(), Tone::Plain));
                self.events.extend(pick.map(Event::Picked));
            }
            (_, Outcome::Saved(saved)) => {
                self.message = Some((format!("wrote {}", saved.path.display()), Tone::Plain));
                self.events.push(Event::Saved(saved));
            }
            (order, Outcome::Failed(error)) => self.take_failure(order, error, now),
            (Order::Refresh(_), _) if self.shown.is_some() || self.home.is_none() => {
                self.loading_since = None
            }
            _ => {}
        }
    }

    fn take_model(&mut self, summary: Summary, size: [u32; 2], now: f64) {
        let Summary { home, settings, clips, moment, warnings } = summary;
        self.home = Some((home, size));
        self.choices.start_from(&settings);
        self.shown = None;
        self.pace.forget();

        let earlier = std::mem::replace(&mut self.playback, Playback::new(clips, moment, now));
        self.playback.carry_on_from(&earlier);

        self.message = match &warnings[..] {
            [] => None,
            [only] => Some((format!("warning: {only}"), Tone::Dim)),
            [first, rest @ ..] => Some((format!("warning: {first} (and {} more)", rest.len()), Tone::Dim)),
        };
        self.events.push(Event::Opened { name: self.source().name().display().to_string(), warnings });
    }

    fn take_failure(&mut self, order: Order, error: String, now: f64) {
        let message = Some((format!("error: {error}"), Tone::Error));
        // A scene that cannot be drawn fails anew at every move of the mouse.
        if message != self.message || !matches!(order, Order::Draw { .. }) {
            self.events.push(Event::Failed(error));
        }
        self.message = message;

        match order {
            Order::Open(..) => {
                self.picture = None;
                self.loading_since = None;
            }
            Order::Draw { view, .. } => {
                self.shown = Some(Shown { view, has_failed: true, sharpen_at: None });
                self.picture = None;
                self.loading_since = None;
                if self.playback.is_playing() {
                    self.playback.play_or_pause(now);
                }
            }
            // A file that is spoiled while it is shown keeps its last picture.
            Order::Refresh(_) => self.loading_since = None,
            _ => {}
        }
    }
}
