//! What is nonsense in the options, whatever the model.

use rastrum_io::{FRAME_RATES, OptionName};
use rastrum_pipeline::Settings;
use rastrum_scene::{Camera, Lens};

use super::Options;
use super::sources::MapSource;
use crate::Error;
use crate::error::{require, require_of};
use crate::views::{MAX_VIEWS, given_pose};

fn at_most_one(flags: &[(&str, bool)]) -> Result<(), Error> {
    match flags.iter().filter(|flag| flag.1).collect::<Vec<_>>()[..] {
        [first, second, ..] => {
            Err(Error::usage(format_args!("{} cannot go with {}", OptionName(first.0), OptionName(second.0))))
        }
        _ => Ok(()),
    }
}

impl Options {
    /// Refuses, as [`Error::Usage`], what makes no sense with these settings and this lens. It reads no file.
    pub(crate) fn validate(&self, settings: &Settings, lens: Option<Lens>) -> Result<(), Error> {
        settings.validate().map_err(Error::usage)?;
        require(
            self.point_size != Some(Settings::FITTED),
            "the size of points must be above 0 and at most 256 pixels",
        )?;
        self.check_conflicts()?;
        self.check_camera(settings.size, lens).map_err(Error::usage)?;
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
            ("panorama", self.panorama == Some(true)),
        ])?;
        let distortion = ("distortion", self.distortion.is_some());
        let fisheye = ("fisheye", self.fisheye.is_some());
        at_most_one(&[distortion, fisheye])?;
        for (name, is_given) in [distortion, fisheye, ("skew", self.skew.is_some())] {
            let rule = format_args!("needs {}", OptionName("intrinsics"));
            require_of(name, !is_given || self.intrinsics.is_some(), rule)?;
        }
        at_most_one(&[
            ("environment", self.environment.is_some()),
            ("cube_face", !self.cube_face.is_empty()),
        ])?;
        at_most_one(&[
            ("point_size", self.point_size.is_some()),
            ("point_radius", self.point_radius.is_some()),
        ])?;
        require_of("cube_face", matches!(self.cube_face.len(), 0 | 6), "must be given six times")
    }

    fn check_camera(&self, size: [u32; 2], lens: Option<Lens>) -> Result<(), Error> {
        let placed = match (self.eye, self.target) {
            (Some(eye), Some(target)) => Camera::look_at(eye, target, Default::default(), Lens::default())?,
            _ => Camera::new(given_pose(self.pose, self.axes)?.unwrap_or_default(), Lens::default()),
        };
        // A file's own camera may be orthographic, and then its planes may lie behind it.
        let unknown =
            (self.camera.is_some() || self.cameras.is_some()).then_some(Lens::Orthographic { height: 1.0 });
        let lens = lens.or(unknown).unwrap_or_default();
        Camera { lens, near: self.near, far: self.far, ..placed }.projection(size, [1.0, 1.0])?;
        Ok(())
    }

    fn check_views(&self) -> Result<(), Error> {
        for (name, count) in [("turntable", self.turntable), ("views", self.views), ("frames", self.frames)] {
            let fits = count.is_none_or(|count| (1..=MAX_VIEWS).contains(&count));
            require_of(name, fits, format_args!("must be from 1 to {MAX_VIEWS}"))?;
        }
        let paired = self.frames.zip(self.turntable.or(self.views));
        require_of(
            "frames",
            paired.is_none_or(|(frames, views)| frames == views),
            "must equal the number of views, since each frame has one view",
        )?;
        require_of(
            "fps",
            self.fps.is_none_or(|fps| FRAME_RATES.contains(&fps)),
            format_args!("must be from {} to {}", FRAME_RATES.start(), FRAME_RATES.end()),
        )?;
        require_of(
            "elevations",
            self.elevations.is_none_or(|[low, high]| [-90.0, low, high, 90.0].is_sorted()),
            "must have -90 ≤ LOW ≤ HIGH ≤ 90",
        )
    }

    fn check_edits(&self) -> Result<(), Error> {
        for (name, share) in [("metallic", self.metallic), ("roughness", self.roughness)] {
            let fits = share.is_none_or(|share| (0.0..=1.0).contains(&share));
            require_of(name, fits, "must be from 0 to 1")?;
        }
        let colors = [("kd", self.kd), ("ka", self.ka), ("specular", self.specular)];
        let amounts = colors
            .into_iter()
            .flat_map(|(name, color)| color.unwrap_or_default().to_array().map(|x| (name, x)));
        let others = [("shininess", self.shininess), ("crease_angle", self.crease_angle)];
        for (name, amount) in amounts.chain(others.map(|(name, amount)| (name, amount.unwrap_or_default()))) {
            require_of(name, amount >= 0.0 && amount.is_finite(), "must be finite and not negative")?;
        }
        let is_radius = |radius: f32| radius > 0.0 && radius.is_normal();
        require_of("point_radius", self.point_radius.is_none_or(is_radius), "must be finite and above 0")?;
        for source in self.maps() {
            let fits = !matches!(source, MapSource::Solid(_, size) if !(size.is_normal() && *size > 0.0));
            require(fits, "the size of a solid texture must be above 0")?;
        }
        require_of(
            "subdivide",
            self.subdivide.is_none_or(|levels| levels <= 12),
            "above 12 would not fit in memory",
        )
    }
}
