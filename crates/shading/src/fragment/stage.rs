//! Running a fragment shader on any instruction set.

use rastrum_math::{BATCH, Floats, Rgb, Rgba, Simd, dispatch_or_trace};

use super::coverage::{Lanes, test_samples};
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
        if batch.pass == Pass::Coverage {
            test_samples(&|batch, scratch| run(self, batch, scratch), batch, scratch);
        } else {
            run(self, batch, scratch);
        }
    }
}

/// Returns the fragments that the shader discards.
#[inline(never)]
fn run<F: FragmentShader>(shader: &F, batch: FragmentBatch, scratch: &mut ShaderScratch) -> Lanes {
    dispatch_or_trace!(scratch.simd, simd => run_with(simd, shader, batch, scratch))
}

#[inline(always)]
fn run_with<S: Simd, F: FragmentShader>(
    _: S,
    shader: &F,
    batch: FragmentBatch,
    scratch: &mut ShaderScratch,
) -> Lanes {
    if F::NEEDS_CLEARING {
        batch.colors.fill(Rgba::default());
    }
    for filter in &mut *batch.filters {
        *filter = Rgb::BLACK.broadcast::<Floats<S>>().store();
    }

    let mut discarded = [0; BATCH];
    shader.shade(&mut Fragments::<S, F>::new(batch, scratch, &mut discarded));
    discarded
}
