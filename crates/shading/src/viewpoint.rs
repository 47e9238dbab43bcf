//! From points of the scene to the pixels of a picture that the camera has taken before.

use rastrum_math::nalgebra::{Isometry3, Matrix4};
use rastrum_math::{CurvedLens, Matrix, Projection, Real, Vec2, Vec3, Vec4};

/// The camera, for a picture of some size.
#[derive(Clone, Copy, Debug)]
pub struct Viewpoint {
    size: [u32; 2],
    /// Takes an offset from the eye to its pixel times `w`, to `w`, and to its distance. Under a curved lens it
    /// gives what the lens takes.
    to_picture: Matrix<4, 4>,
    lens: Option<CurvedLens>,
    /// Takes a point in clip space back to its offset from the eye.
    from_clip: Matrix<4, 4>,
    /// A pixel's width at the eye, and what each unit of distance adds.
    pixel_width: [f32; 2],
    /// Where the view axis meets the picture, in perspective.
    principal: Vec2,
}

impl Viewpoint {
    /// For a camera with this pose.
    pub fn new(pose: &Isometry3<f64>, projection: &Projection, size: [u32; 2]) -> Self {
        let clip = projection.matrix();
        let [half_width, half_height] = size.map(|side| f64::from(side) / 2.0);
        let lens = projection.curved_lens().copied();
        let [x, y] = match lens {
            Some(_) => [clip.row(0).into_owned(), clip.row(1).into_owned()],
            None => [(clip.row(3) + clip.row(0)) * half_width, (clip.row(3) - clip.row(1)) * half_height],
        };
        let from_view = Matrix4::from_rows(&[x, y, clip.row(3).into_owned(), [0.0, 0.0, -1.0, 0.0].into()]);
        let [at_eye, at_one] = [0.0, 1.0].map(|distance| projection.pixel_width(size[1], distance));
        Self {
            size,
            to_picture: (from_view * pose.rotation.inverse().to_homogeneous()).into(),
            lens,
            from_clip: (pose.rotation.to_homogeneous() * clip.try_inverse().unwrap_or_default()).into(),
            pixel_width: [at_eye as f32, (at_one - at_eye) as f32],
            principal: Vec2::new(-x[2] as f32, -y[2] as f32),
        }
    }

    /// The picture's width and height in pixels.
    #[inline(always)]
    pub fn size(&self) -> Vec2 {
        Vec2::new(self.size[0] as f32, self.size[1] as f32)
    }

    /// How many pixels right of and below the top left corner a point shows, and its depth.
    #[inline(always)]
    pub fn locate<R: Real>(&self, position: Vec3<R>) -> (Vec2<R>, R) {
        let [x, y, w, distance] = self.to_picture.times(position.to_array());
        if let Some(lens) = &self.lens {
            let point = Vec3::new(x, y, w);
            return (lens.pixel(self.size(), point).0, lens.depth(point));
        }
        (Vec2::new(x, y) * w.max(1e-30).recip(), distance)
    }

    /// The offset from the eye of a point in clip space, and whether it is one that the camera put there.
    /// Those of a full-screen pass are not.
    #[inline(always)]
    pub(crate) fn unproject<R: Real>(&self, clip: Vec4<R>) -> (Vec3<R>, R::Mask) {
        let [x, y, z, w] = self.from_clip.times(clip.to_array());
        (Vec3::new(x, y, z), (w - 1.0).abs().less(0.01))
    }

    /// The width of a pixel at a distance.
    #[inline(always)]
    pub fn pixel_width<R: Real>(&self, distance: R) -> R {
        distance * self.pixel_width[1] + self.pixel_width[0]
    }

    /// How far a surface at a distance stands out of the picture. A plane's heights are linear across it,
    /// except under a curved lens.
    #[inline(always)]
    pub fn height<R: Real>(&self, distance: R) -> R {
        match self.pixel_width {
            [width, 0.0] => distance * -width.recip(),
            [_, growth] => (distance * growth).recip(),
        }
    }

    /// Seen from a surface at `height`, another that is higher by `rise` and shows `d` pixels away stands at the
    /// slope `rise / d` times this.
    #[inline(always)]
    pub(crate) fn slope_scale<R: Real>(&self, height: R) -> R {
        match self.pixel_width {
            [_, 0.0] => 1.0.into(),
            [_, growth] => (height.abs() * growth).recip(),
        }
    }

    /// How far a pixel's ray runs right and down for each unit along the view axis. Those of a
    /// curved lens count as parallel.
    #[inline(always)]
    pub(crate) fn lean<R: Real>(&self, pixel: Vec2<R>) -> Vec2<R> {
        let growth = if self.lens.is_some() { 0.0 } else { self.pixel_width[1] };
        (pixel - self.principal.broadcast()).scaled(growth)
    }
}
