//! Running a fragment shader on any instruction set.

use rastrum_math::{BATCH, Floats, Mask, Real, Rgb, Rgba, Simd, dispatch};

use super::{FragmentBatch, FragmentShader, Fragments, Pass, ShaderScratch, Traits};

/// A [`FragmentShader`] behind `dyn`: it chooses the instruction set once per batch.
pub trait FragmentStage: Send + Sync {
    /// See [`FragmentShader::traits`].
    fn stage_traits(&self) -> Traits;

    /// Runs the shader.
    fn shade_batch(&self, batch: FragmentBatch, scratch: &mut ShaderScratch);
}

impl<F: FragmentShader> FragmentStage for F {
    fn stage_traits(&self) -> Traits {
        self.traits()
    }

    fn shade_batch(&self, batch: FragmentBatch, scratch: &mut ShaderScratch) {
        dispatch!(scratch.simd, simd => run(simd, self, batch, scratch));
    }
}

#[inline(always)]
fn run<S: Simd, F: FragmentShader>(_: S, shader: &F, mut batch: FragmentBatch, scratch: &mut ShaderScratch) {
    if F::NEEDS_CLEARING {
        batch.colors.fill(Rgba::default());
    }
    for filter in &mut *batch.filters {
        *filter = Rgb::BLACK.broadcast::<Floats<S>>().store();
    }

    let mut discarded = [0; BATCH];
    shader.shade(&mut Fragments::<S, F>::new(batch.reborrow(), scratch, &mut discarded));

    if batch.pass == Pass::Coverage {
        for (color, discarded) in batch.colors.iter_mut().zip(discarded) {
            color.a = Floats::<S>::from_mask(Mask::from_bits(!discarded)).store();
        }
    }
}
