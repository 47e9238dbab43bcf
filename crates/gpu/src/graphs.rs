//! A number for each graph that has been traced.

use std::sync::{Arc, PoisonError, RwLock};

use foldhash::HashMap;
use rastrum_math::trace::Graph;

/// Threads find their graphs side by side, since comparing one takes a good part of the time to trace it.
#[derive(Default)]
pub struct Graphs(RwLock<Known>);

#[derive(Default)]
struct Known {
    numbers: HashMap<Arc<Graph>, usize>,
    graphs: Vec<Arc<Graph>>,
}

impl Graphs {
    /// Equal graphs get the same number.
    pub fn number_of(&self, graph: Graph) -> usize {
        if let Some(&number) = self.0.read().unwrap_or_else(PoisonError::into_inner).numbers.get(&graph) {
            return number;
        }
        let Known { numbers, graphs } = &mut *self.0.write().unwrap_or_else(PoisonError::into_inner);
        *numbers.entry(Arc::new(graph)).or_insert_with_key(|graph| {
            graphs.push(graph.clone());
            graphs.len() - 1
        })
    }

    pub fn get(&self, number: usize) -> Arc<Graph> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).graphs[number].clone()
    }
}
