//! What the overlay and the title say.

use rastrum_io::printable;

use super::Controls;

/// A load that takes less than this many seconds shows no progress, which would only flicker.
const BRIEF: f64 = 0.15;

/// How text stands out.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[allow(missing_docs)]
pub enum Tone {
    Plain,
    Dim,
    Key,
    Error,
}

/// What is laid over the picture.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlay {
    /// The lines in the top left corner, each in pieces.
    pub panel: Vec<Vec<(String, Tone)>>,
    /// The line at the bottom.
    pub message: Option<(String, Tone)>,
    /// How many seconds a load has taken so far.
    pub loading: Option<f64>,
    /// How much of an animation has passed.
    pub timeline: Option<f64>,
    /// Pixels to a point.
    pub density: f64,
}

/// A line of keys, each followed by what it does.
fn hints(pairs: &[(&str, &str)]) -> Vec<(String, Tone)> {
    let pieces =
        |&(key, effect): &(&str, &str)| [(key.into(), Tone::Key), (format!(" {effect}  "), Tone::Dim)];
    pairs.iter().flat_map(pieces).collect()
}

impl Controls {
    /// The file's name, and its place in the list.
    pub fn title(&self) -> String {
        let path = self.source().name();
        let name = printable(path.file_name().unwrap_or(path.as_os_str()).display());
        match self.sources.len() {
            1 => name,
            count => format!("{name} ({}/{count})", self.current + 1),
        }
    }

    /// The overlay as it should be now.
    pub fn overlay(&self, now: f64) -> Overlay {
        let mut panel = vec![vec![(self.title(), Tone::Plain)]];
        if let Some(([width, height], seconds)) = self.timing.filter(|_| self.picture.is_some()) {
            panel.push(vec![(format!("{width}×{height} in {:.1} ms", seconds * 1e3), Tone::Dim)]);
        }
        if let Some(clip) = self.playback.clip() {
            let moment = self.playback.moment(now);
            let time = moment.map_or("at rest".into(), |moment| format!("{:.2} s", moment.time));
            panel.push(vec![(printable(format!("{} {time}", clip.name).trim_start()), Tone::Dim)]);
        }
        if self.shows_keys {
            panel.extend(self.key_lines());
        } else {
            panel.push(hints(&[("h", "keys")]));
        }

        Overlay {
            panel,
            message: self.message.as_ref().map(|(text, tone)| (printable(text), *tone)),
            loading: self.loading_since.map(|since| now - since).filter(|&seconds| seconds > BRIEF),
            timeline: self.playback.progress(now),
            density: self.density,
        }
    }

    fn key_lines(&self) -> Vec<Vec<(String, Tone)>> {
        let mut lines = vec![Vec::new()];
        for (key, label, word) in self.choices.rows() {
            let label = format!(" {label:15}");
            lines.push(vec![(key.into(), Tone::Key), (label, Tone::Dim), (word.into(), Tone::Plain)]);
        }

        lines.push(Vec::new());
        lines.push(hints(&[("drag", "turn"), ("shift+drag", "pan")]));
        lines.push(hints(&[("wheel", "zoom"), ("click", "identify")]));
        lines.push(hints(&[("double click", "pivot")]));
        lines.push(hints(&[("x y z", "axes"), ("r", "reset")]));
        if self.playback.clip_count() > 0 {
            let keys = [("space", "play"), (", .", "step"), ("c", "clip")];
            lines.push(hints(&keys[..if self.playback.clip_count() > 1 { 3 } else { 2 }]));
        }
        if self.sources.len() > 1 {
            lines.push(hints(&[("n", "next file"), ("p", "previous")]));
        }
        let keys = [("s", "save"), ("h", "hide"), ("q", "quit")];
        lines.push(hints(&keys[..if self.is_embedded { 2 } else { 3 }]));
        lines
    }
}
