//! Where the parts of the overlay go.

use super::canvas::Canvas;
use crate::controls::{Overlay, TIMELINE_HEIGHT, Tone};

const PAPER: u32 = 0x101218;
const PAPER_ALPHA: u8 = 200;
/// The most letters in a line of the panel, and the most lines of a message.
const PANEL_COLUMNS: usize = 48;
const MESSAGE_LINES: usize = 6;

type Line = Vec<(char, u32)>;

fn color(tone: Tone) -> u32 {
    match tone {
        Tone::Plain => 0xffffff,
        Tone::Dim => 0xb8bfcc,
        Tone::Key => 0xffc857,
        Tone::Error => 0xff9088,
    }
}

fn letters(pieces: &[(String, Tone)]) -> Line {
    let inked = pieces.iter().flat_map(|(text, tone)| text.chars().map(|letter| (letter, color(*tone))));
    let mut line: Line = inked.collect();
    while line.pop_if(|(letter, _)| *letter == ' ').is_some() {}
    line
}

pub fn draw(overlay: &Overlay, canvas: &mut Canvas) {
    let margin = canvas.cell()[0];
    let mut panel: Vec<_> = overlay.panel.iter().map(|pieces| letters(pieces)).collect();
    panel.iter_mut().for_each(|line| line.truncate(PANEL_COLUMNS));
    write(canvas, [margin, margin], &panel);

    let mut floor = canvas.height;
    if let Some(share) = overlay.timeline {
        floor = floor.saturating_sub((TIMELINE_HEIGHT * overlay.density) as usize);
        timeline(canvas, floor, share);
    }

    if let Some(message) = &overlay.message {
        let columns = (canvas.width / margin).saturating_sub(4).max(1);
        let text = letters(std::slice::from_ref(message));
        let lines: Vec<_> = text.chunks(columns).take(MESSAGE_LINES).map(Vec::from).collect();
        let top = floor.saturating_sub(extent(canvas, &lines)[1] + margin);
        write(canvas, [margin, top], &lines);
    }

    if let Some(seconds) = overlay.loading {
        progress(canvas, seconds);
    }
}

/// The size of the box around some lines.
fn extent(canvas: &Canvas, lines: &[Line]) -> [usize; 2] {
    let [advance, height] = canvas.cell();
    let columns = lines.iter().map(Vec::len).max().unwrap_or_default();
    [(columns + 2) * advance, lines.len() * height + 2 * advance]
}

fn write(canvas: &mut Canvas, [left, top]: [usize; 2], lines: &[Line]) {
    let [advance, height] = canvas.cell();
    canvas.fill([left, top], extent(canvas, lines), PAPER, PAPER_ALPHA);

    for (row, line) in lines.iter().enumerate() {
        for (column, &(letter, color)) in line.iter().enumerate().filter(|(_, inked)| inked.0 != ' ') {
            canvas.letter([left + (column + 1) * advance, top + advance + row * height], letter, color);
        }
    }
}

fn timeline(canvas: &mut Canvas, top: usize, share: f64) {
    let height = canvas.height - top;
    let done = (share * canvas.width as f64) as usize;
    canvas.fill([0, top], [canvas.width, height], PAPER, PAPER_ALPHA);
    canvas.fill([0, top + height / 3], [canvas.width, height / 3], color(Tone::Dim), 70);
    canvas.fill([0, top + height / 3], [done, height / 3], color(Tone::Key), 255);
}

/// Readers cannot tell how much work is left, so a bar swings to and fro under the time so far.
fn progress(canvas: &mut Canvas, seconds: f64) {
    let lines = [letters(&[(format!("Loading, {seconds:.1} s"), Tone::Plain)])];
    let [width, height] = extent(canvas, &lines);
    let left = canvas.width.saturating_sub(width) / 2;
    let top = canvas.height.saturating_sub(height) / 2;
    write(canvas, [left, top], &lines);

    let swing = (1.0 - libm::cos(seconds * 3.0)) / 2.0;
    let bar = [width / 4, height / 8];
    let start = (swing * (width - bar[0]) as f64) as usize;
    canvas.fill([left + start, top + height - bar[1]], bar, color(Tone::Key), 255);
}
