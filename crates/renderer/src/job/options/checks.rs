//! What is nonsense in the options, whatever the model.

use std::fmt::Display;

use super::{MapSource, Options};
use crate::job::views::{self, MAX_VIEWS};
use crate::{Camera, Error, Lens, Settings};

/// Refuses wrong usage.
pub fn require(holds: bool, message: impl Display) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::usage(message)) }
}

fn at_most_one(flags: &[(&str, bool)]) -> Result<(), Error> {
    match flags.iter().filter(|flag| flag.1).collect::<Vec<_>>()[..] {
        [first, second, ..] => Err(Error::usage(format_args!("--{} cannot go with --{}", first.0, second.0))),
        _ => Ok(()),
    }
}

impl Options {
    /// Refuses, as [`Error::Usage`], what makes no sense with these settings. It reads no file.
    pub(crate) fn validate(&self, settings: &Settings) -> Result<(), Error> {
        settings.validate().map_err(Error::usage)?;
        require(
            self.point_size != Some(Settings::FITTED),
            "the size of points must be above 0 and at most 256 pixels",
        )?;
        self.check_conflicts()?;
        self.check_camera(settings.size).map_err(Error::usage)?;
        self.check_views()?;
        self.check_edits()
    }

    fn check_conflicts(&self) -> Result<(), Error> {
        let camera = ("camera", self.camera.is_some());
        let pose = ("pose", self.pose.is_some());
        let cameras = ("cameras", self.cameras.is_some());
        let views = ("views", self.views.is_some());
        at_most_one(&[("eye", self.eye.is_some()), camera, pose, cameras])?;
        at_most_one(&[views, camera, pose])?;
        at_most_one(&[("turntable", self.turntable.is_some()), views, cameras])?;
        at_most_one(&[
            ("fov", self.fov.is_some()),
            ("orthographic", self.orthographic.is_some()),
            ("intrinsics", self.intrinsics.is_some()),
        ])?;
        at_most_one(&[
            ("environment", self.environment.is_some()),
            ("cube-face", !self.cube_face.is_empty()),
        ])?;
        require(matches!(self.cube_face.len(), 0 | 6), "--cube-face must be given six times")
    }

    fn check_camera(&self, size: [u32; 2]) -> Result<(), Error> {
        let placed = match (self.eye, self.target) {
            (Some(eye), Some(target)) => Camera::look_at(eye, target, Default::default(), Lens::default())?,
            _ => Camera::new(views::given_pose(self)?.unwrap_or_default(), Lens::default()),
        };
        // A file's own camera may be orthographic, and then its planes may lie behind it.
        let unknown =
            (self.camera.is_some() || self.cameras.is_some()).then_some(Lens::Orthographic { height: 1.0 });
        let lens = self.lens().or(unknown).unwrap_or_default();
        Camera { lens, near: self.near, far: self.far, ..placed }.projection(size, [1.0, 1.0])?;
        Ok(())
    }

    fn check_views(&self) -> Result<(), Error> {
        for (name, count) in [("turntable", self.turntable), ("views", self.views), ("frames", self.frames)] {
            let fits = count.is_none_or(|count| (1..=MAX_VIEWS).contains(&count));
            require(fits, format_args!("--{name} must be from 1 to {MAX_VIEWS}"))?;
        }
        let paired = self.frames.zip(self.turntable.or(self.views));
        require(
            paired.is_none_or(|(frames, views)| frames == views),
            "--frames must equal the number of views, since each frame has one view",
        )?;
        require(self.fps.is_none_or(|fps| (0.01..=600.0).contains(&fps)), "--fps must be from 0.01 to 600")?;
        require(
            self.elevations.is_none_or(|[low, high]| [-90.0, low, high, 90.0].is_sorted()),
            "--elevations must have -90 ≤ LOW ≤ HIGH ≤ 90",
        )
    }

    fn check_edits(&self) -> Result<(), Error> {
        for (name, share) in [("metallic", self.metallic), ("roughness", self.roughness)] {
            let fits = share.is_none_or(|share| (0.0..=1.0).contains(&share));
            require(fits, format_args!("--{name} must be from 0 to 1"))?;
        }
        let colors = [("kd", self.kd), ("ka", self.ka), ("specular", self.specular)];
        let amounts = colors
            .into_iter()
            .flat_map(|(name, color)| color.unwrap_or_default().to_array().map(|x| (name, x)));
        let others = [("shininess", self.shininess), ("crease-angle", self.crease_angle)];
        for (name, amount) in amounts.chain(others.map(|(name, amount)| (name, amount.unwrap_or_default()))) {
            require(
                amount >= 0.0 && amount.is_finite(),
                format_args!("--{name} must be finite and not negative"),
            )?;
        }
        for source in self.maps() {
            let fits = !matches!(source, MapSource::Solid(_, size) if !(size.is_normal() && *size > 0.0));
            require(fits, "the size of a solid texture must be above 0")?;
        }
        require(
            self.subdivide.is_none_or(|levels| levels <= 12),
            "--subdivide above 12 would not fit in memory",
        )
    }
}
