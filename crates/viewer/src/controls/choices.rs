//! The techniques that keys step through. Their words are those of the options.

use rastrum_job::{Flags, Options, Value};
use rastrum_pipeline::{Layer, Settings};

use crate::Changes;

/// An option that has a key.
struct Knob {
    key: char,
    field: &'static str,
    /// The word that some settings have for it. Without one, each texture decides.
    read: fn(&Settings) -> Option<&'static str>,
}

const KNOBS: [Knob; 8] = [
    Knob { key: 'l', field: "shading", read: |settings| word_for(settings.overrides.reflectance) },
    Knob { key: 'f', field: "frequency", read: |settings| word_for(settings.frequency) },
    Knob { key: 't', field: "filter", read: |settings| word_for(settings.overrides.filter?) },
    Knob { key: 'v', field: "visibility", read: |settings| word_for(settings.visibility) },
    Knob { key: 'i', field: "interpolation", read: |settings| word_for(settings.interpolation) },
    Knob { key: 'a', field: "aa", read: |settings| word_for(settings.antialiasing) },
    Knob { key: 'w', field: "wireframe", read: |settings| word_for(settings.wireframe.is_some()) },
    Knob { key: 'm', field: "mip_levels", read: |settings| word_for(settings.mip_levels) },
];

const LAYER_KEY: char = 'd';
/// Each layer that can be shown, with the destination that writes it as a picture.
const LAYERS: [(Layer, &str); 3] =
    [(Layer::Color, "output"), (Layer::Depth, "depth_picture"), (Layer::Normals, "normals")];

fn word_for<T: Value + PartialEq>(value: T) -> Option<&'static str> {
    T::WORDS.iter().copied().find(|&word| T::from_given(&word.into()).is_ok_and(|other| other == value))
}

/// The place that is one further in a ring, or one back.
pub(super) fn neighbour(place: usize, count: usize, is_backwards: bool) -> usize {
    (place + if is_backwards { count - 1 } else { 1 }) % count
}

/// What the user has chosen, over what the options say.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Choices {
    given: [Option<&'static str>; KNOBS.len()],
    chosen: [Option<&'static str>; KNOBS.len()],
    layer: usize,
}

impl Choices {
    /// Takes note of what holds where nothing is chosen.
    pub fn start_from(&mut self, settings: &Settings) {
        self.given = KNOBS.map(|knob| (knob.read)(settings));
    }

    /// Steps whatever a letter stands for. A capital steps backwards.
    pub fn step(&mut self, letter: char) {
        let key = letter.to_ascii_lowercase();
        let is_backwards = letter.is_ascii_uppercase();
        if key == LAYER_KEY {
            self.layer = neighbour(self.layer, LAYERS.len(), is_backwards);
        }
        let Some(index) = KNOBS.iter().position(|knob| knob.key == key) else { return };

        let given = self.given[index];
        let flag = Options::FLAGS.iter().find(|flag| flag.field == KNOBS[index].field);
        let mut ring: Vec<_> = flag.expect("it is an option").words.iter().copied().map(Some).collect();
        if given.is_none() {
            ring.push(None);
        }

        let place = ring.iter().position(|&word| word == self.word(index)).unwrap_or_default();
        let next = ring[neighbour(place, ring.len(), is_backwards)];
        self.chosen[index] = next.filter(|_| next != given);
    }

    fn word(&self, index: usize) -> Option<&'static str> {
        self.chosen[index].or(self.given[index])
    }

    /// The layer that is shown.
    pub fn layer(&self) -> Layer {
        LAYERS[self.layer].0
    }

    /// The field of [`Destinations`](rastrum_job::Destinations) that writes that layer as it is shown.
    pub fn destination(&self) -> &'static str {
        LAYERS[self.layer].1
    }

    /// The choices as options.
    pub fn changes(&self) -> Changes {
        let chosen = KNOBS.iter().zip(self.chosen).filter(|(_, word)| word.is_some());
        Changes(chosen.map(|(knob, word)| (knob.field, word.map(String::from))).collect())
    }

    /// Each key, what it steps through, and where that stands.
    pub fn rows(&self) -> impl Iterator<Item = (char, String, &'static str)> {
        let row = |(index, knob): (usize, &Knob)| {
            (knob.key, knob.field.replace('_', " "), self.word(index).unwrap_or("as in the file"))
        };
        KNOBS.iter().enumerate().map(row).chain([(LAYER_KEY, "layer".into(), self.layer().name())])
    }
}
