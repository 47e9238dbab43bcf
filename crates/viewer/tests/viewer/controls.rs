//! What is drawn when, with a made-up clock and made-up frame times.

use rastrum_math::Axis;
use rastrum_math::nalgebra::Point3;
use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Lens};
use rastrum_viewer::controls::{Clip, Controls, Moment, Orbit, Order, Outcome, Summary};
use rastrum_viewer::{Button, Event, Input, Picture, Source};

use super::{SIZE, drag, keys};

struct Rig {
    controls: Controls,
    now: f64,
}

fn opened(clips: &[f64]) -> Outcome {
    let camera = Camera::look_at(Point3::new(0.0, 0.0, 5.0), Point3::origin(), Axis::Y, Lens::default());
    Outcome::Opened(Box::new(Summary {
        home: Orbit::new(camera.unwrap(), SIZE, Point3::origin(), 1.0, Axis::Y),
        settings: Settings::default(),
        clips: clips.iter().map(|&duration| Clip { name: String::new(), duration }).collect(),
        moment: None,
        warnings: Vec::new(),
    }))
}

impl Rig {
    fn loading() -> Self {
        let mut controls = Controls::new(["a.glb", "b.glb", "c.glb"].map(Source::file).into(), SIZE);
        assert!(matches!(controls.next_order(0.0), Some(Order::Open(..))));
        Self { controls, now: 0.0 }
    }

    fn showing(clips: &[f64]) -> Self {
        let mut rig = Self::loading();
        rig.controls.receive(opened(clips), 0.0);
        rig.draw(0.001);
        rig
    }

    fn does(&mut self, inputs: impl IntoIterator<Item = Input>) -> &mut Self {
        inputs.into_iter().for_each(|input| self.controls.input(input, self.now));
        self
    }

    #[track_caller]
    fn order(&mut self) -> Order {
        self.now = self.now.max(self.controls.wake_at(self.now).expect("something is due"));
        self.controls.next_order(self.now).unwrap()
    }

    /// Draws the next frame of a scene that takes `cost` at full size, and returns its coarseness.
    #[track_caller]
    fn draw(&mut self, cost: f64) -> f64 {
        self.draw_with_fixed(0.0, cost)
    }

    /// The same, with some seconds more at any size.
    #[track_caller]
    fn draw_with_fixed(&mut self, fixed: f64, cost: f64) -> f64 {
        let Order::Draw { coarseness, .. } = self.order() else { panic!("no frame is due") };
        let seconds = fixed + cost / (coarseness * coarseness);
        self.now += seconds;
        self.controls.receive(Outcome::Drawn { picture: Picture::default(), size: SIZE, seconds }, self.now);
        coarseness
    }

    fn nudge(&mut self) -> &mut Self {
        self.does([Input::Wheel(0.01)])
    }

    fn is_idle(&mut self) -> bool {
        self.controls.wake_at(self.now).is_none() && self.controls.next_order(self.now + 100.0).is_none()
    }

    fn moment(&self) -> Moment {
        self.controls.view(self.now).unwrap().moment.unwrap()
    }
}

#[test]
fn a_still_view_asks_for_nothing() {
    let mut rig = Rig::showing(&[1.0]);
    assert!(rig.is_idle());
    assert!(rig.does([Input::Move([5.0, 5.0]), Input::Key('h'), Input::Key('7')]).is_idle());
    assert!(!rig.nudge().is_idle());
}

#[test]
fn a_light_scene_moves_at_full_size_and_at_the_screens_rate() {
    for hertz in [60.0, 144.0] {
        let mut rig = Rig::showing(&[]);
        rig.controls.set_refresh_rate(hertz);
        let mut frames = 0.0;
        while rig.now < 10.0 {
            assert_eq!(rig.nudge().nudge().draw(0.005), 1.0);
            frames += 1.0;
        }
        assert!(f64::abs(frames - 10.0 * hertz) <= 2.0, "{frames} frames at {hertz} Hz");
        assert!(rig.is_idle());
    }
}

#[test]
fn a_heavy_scene_is_drafted_while_it_moves_and_sharpened_once() {
    let mut rig = Rig::showing(&[]);
    let steps = [(); 4].map(|()| rig.nudge().draw(0.12));
    assert_eq!(steps, [1.0, 1.0, 3.0, 3.0], "one slow frame proves nothing");

    let stopped = rig.now;
    assert!(rig.controls.next_order(stopped + 0.1).is_none());
    assert_eq!(rig.draw(0.12), 1.0);
    assert!(rig.is_idle());

    rig.nudge().draw(0.01);
    assert_eq!(rig.nudge().draw(0.01), 1.0, "it has become light");
}

#[test]
fn a_draft_is_no_coarser_than_pays() {
    for (fixed, cost, expected) in [(0.1, 0.02, 1.5), (0.1, 0.2, 3.0), (0.01, 0.1, 4.0)] {
        let mut rig = Rig::showing(&[]);
        let steps = [(); 8].map(|()| rig.nudge().draw_with_fixed(fixed, cost));
        assert_eq!(steps[4..], [expected; 4], "{steps:?}");
    }
}

#[test]
fn a_move_interrupts_sharpening_but_not_a_draft() {
    let mut rig = Rig::showing(&[]);
    (0..3).for_each(|_| _ = rig.nudge().draw(1.0));

    rig.order();
    assert!(!rig.controls.is_busy_in_vain(rig.now));
    rig.nudge();
    assert!(rig.controls.is_busy_in_vain(rig.now));
    rig.controls.receive(Outcome::Nothing, rig.now);

    assert!(matches!(rig.order(), Order::Draw { coarseness: 6.0, .. }));
    rig.nudge();
    assert!(!rig.controls.is_busy_in_vain(rig.now));
}

#[test]
fn a_long_load_shows_progress_and_gives_way_to_the_next_file() {
    let mut rig = Rig::loading();
    assert_eq!(rig.controls.overlay(0.05).loading, None);
    assert_eq!(rig.controls.overlay(2.0).loading, Some(2.0));
    assert!(rig.controls.wake_at(2.0).is_some());

    rig.does(keys("ppn"));
    assert!(rig.controls.is_busy_in_vain(0.0));
    rig.controls.receive(opened(&[]), 0.0);
    assert!(rig.controls.view(0.0).is_none() && rig.controls.take_events().is_empty());
    assert!(matches!(rig.order(), Order::Open(source, _) if source.name() == "c.glb"));
    assert_eq!(rig.controls.title(), "c.glb (3/3)");

    rig.controls.receive(opened(&[]), 3.0);
    rig.draw(0.001);
    assert_eq!(rig.controls.overlay(4.0).loading, None);
}

#[test]
fn closing_waits_for_a_picture_to_be_saved() {
    let mut rig = Rig::showing(&[]);
    rig.nudge().does(keys("sq"));
    assert!(matches!(rig.order(), Order::Save(_)));
    assert!(!rig.controls.is_finished() && !rig.controls.is_busy_in_vain(rig.now));
    rig.controls.receive(Outcome::Failed("the disk is full".into()), rig.now);
    assert!(rig.controls.is_finished() && rig.is_idle());
}

#[test]
fn a_view_that_cannot_be_drawn_is_told_once_and_not_tried_again() {
    let mut rig = Rig::showing(&[1.0]);
    rig.controls.take_events();
    rig.does(keys(" "));
    for _ in 0..2 {
        rig.nudge().order();
        rig.controls.receive(Outcome::Failed("too deep".into()), rig.now);
        assert!(rig.is_idle());
    }
    assert!(matches!(rig.controls.take_events()[..], [Event::Failed(_)]));

    rig.nudge().draw(0.001);
    assert_eq!(rig.controls.overlay(rig.now).message, None);
}

#[test]
fn a_file_is_looked_at_when_its_folder_is_quiet_or_has_long_been_busy() {
    let mut rig = Rig::showing(&[]);
    for tenth in 0..20 {
        rig.now = 1.0 + f64::from(tenth) / 10.0;
        assert!(
            rig.does([Input::FilesChanged]).controls.next_order(1.05 + f64::from(tenth) / 10.0).is_none()
        );
    }
    assert!(matches!(rig.order(), Order::Refresh(_)));
    assert_eq!(rig.now, 3.0);
    rig.controls.receive(Outcome::Nothing, rig.now);
    assert!(rig.is_idle() && rig.controls.overlay(9.0).loading.is_none());
}

#[test]
fn animations_play_loop_step_and_scrub() {
    let mut rig = Rig::showing(&[2.0, 0.0, 4.0]);
    rig.does(keys(" ")).now += 2.5;
    assert_eq!(rig.moment(), Moment { clip: 0, time: 0.5 });

    rig.does(keys(" ")).now += 1.0;
    assert_eq!(rig.moment().time, 0.5);
    assert_eq!(rig.does(keys("..,")).moment().time, 0.54);

    let orbit = rig.controls.view(rig.now).unwrap().orbit;
    assert_eq!(rig.does(drag(Button::Turn, [10.0, 85.0], [90.0, 20.0])).moment().time, 1.5);
    assert_eq!(rig.controls.overlay(rig.now).timeline, Some(0.75));
    assert_eq!(rig.controls.view(rig.now).unwrap().orbit, orbit);
    assert_eq!(rig.does(drag(Button::Turn, [10.0, 85.0], [-50.0, 85.0])).moment().time, 0.0);

    rig.does(keys("c")).now += 1.0;
    assert_eq!(rig.moment(), Moment { clip: 1, time: 0.0 }, "a clip of no length stands");
    rig.does(keys("c")).now += 3.0;
    assert_eq!(rig.moment(), Moment { clip: 2, time: 3.0 });
}
