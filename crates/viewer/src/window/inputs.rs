//! From winit's events to those of the controls.

use winit::event::{ElementState, KeyEvent, MouseButton, MouseScrollDelta, WindowEvent};
use winit::keyboard::{Key, ModifiersState, NamedKey};
use winit::window::Window;

use crate::{Button, Input};

/// How far a touchpad scrolls for one notch of a wheel.
const POINTS_PER_NOTCH: f64 = 50.0;
/// The notches that a pinch to twice the size counts as.
const NOTCHES_PER_PINCH: f64 = 6.0;

pub fn translate(event: WindowEvent, modifiers: ModifiersState, window: &Window) -> Option<Input> {
    let density = window.scale_factor();
    Some(match event {
        WindowEvent::Resized(size) => Input::Resize { size: size.into(), density },
        WindowEvent::ScaleFactorChanged { scale_factor, .. } => {
            Input::Resize { size: window.inner_size().into(), density: scale_factor }
        }
        WindowEvent::CursorMoved { position, .. } => Input::Move(position.into()),
        WindowEvent::MouseInput { state: ElementState::Released, .. } => Input::Release,
        WindowEvent::MouseInput { button: MouseButton::Left, .. } if !modifiers.shift_key() => {
            Input::Press(Button::Turn)
        }
        WindowEvent::MouseInput { .. } => Input::Press(Button::Pan),
        WindowEvent::MouseWheel { delta, .. } => Input::Wheel(match delta {
            MouseScrollDelta::LineDelta(_, notches) => notches.into(),
            MouseScrollDelta::PixelDelta(pixels) => pixels.y / density / POINTS_PER_NOTCH,
        }),
        WindowEvent::PinchGesture { delta, .. } if delta.is_finite() => {
            Input::Wheel(delta * NOTCHES_PER_PINCH)
        }
        // Keys that are down when the focus arrives were meant for another window.
        WindowEvent::KeyboardInput { event, is_synthetic: false, .. } => {
            Input::Key(letter(&event, modifiers)?)
        }
        WindowEvent::DroppedFile(path) => Input::Drop(path),
        _ => return None,
    })
}

fn letter(event: &KeyEvent, modifiers: ModifiersState) -> Option<char> {
    if !event.state.is_pressed() || !modifiers.difference(ModifiersState::SHIFT).is_empty() {
        return None;
    }
    let letter = match &event.logical_key {
        Key::Character(text) => text.chars().next()?,
        Key::Named(NamedKey::Space) => ' ',
        Key::Named(NamedKey::Escape) => 'q',
        Key::Named(NamedKey::Home) => 'r',
        Key::Named(NamedKey::ArrowRight | NamedKey::PageDown) => 'n',
        Key::Named(NamedKey::ArrowLeft | NamedKey::PageUp) => 'p',
        _ => return None,
    };
    // Caps Lock is not meant as Shift.
    let letter = if modifiers.shift_key() { letter } else { letter.to_ascii_lowercase() };
    // Only steps repeat. A key that is held must not fill a folder with pictures.
    (!event.repeat || ",.np".contains(letter)).then_some(letter)
}
