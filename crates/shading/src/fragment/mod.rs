//! Fragment shaders, and the stage that runs them.

mod batch;
mod coverage;
mod screen;
mod stage;
mod traits;

pub use self::batch::{FragmentBatch, FragmentShader, Fragments, Interpolated, ShaderScratch};
pub use self::screen::{Screen, TilePlace};
pub use self::stage::FragmentStage;
pub use self::traits::{Pass, Traits, Transparency};
