//! Shaders of the user's own.

use std::fmt;
use std::sync::Arc;

use rastrum_geometry::{VertexShader, VertexStage};
use rastrum_shading::{FragmentShader, FragmentStage};

/// A vertex shader and a fragment shader that agree on their varyings. Clones share them.
#[derive(Clone)]
pub struct Program {
    vertex: Arc<dyn VertexStage>,
    fragment: Arc<dyn FragmentStage>,
}

impl Program {
    /// Pairs two shaders.
    pub fn new<V, F>(vertex: V, fragment: F) -> Self
    where
        V: VertexShader + 'static,
        F: FragmentShader<Varyings = V::Varyings> + 'static,
    {
        Self { vertex: Arc::new(vertex), fragment: Arc::new(fragment) }
    }

    /// The vertex shader.
    pub fn vertex(&self) -> &dyn VertexStage {
        &*self.vertex
    }

    /// The fragment shader.
    pub fn fragment(&self) -> &dyn FragmentStage {
        &*self.fragment
    }
}

/// Programs are equal if one is a clone of the other.
impl PartialEq for Program {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.vertex, &other.vertex)
    }
}

impl fmt::Debug for Program {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Program")
    }
}
