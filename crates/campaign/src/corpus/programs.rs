//! Parsed samples. A tree takes many times the memory of its text, so only so many are kept.

use std::collections::VecDeque;
use std::sync::Arc;

use espalier_generate::Program;
use fastrand::Rng;
use rustc_hash::FxHashMap;

use crate::protocol::Id;
use crate::tuning::CACHED_NODES;

#[derive(Default)]
pub struct Programs {
    by_sample: FxHashMap<Id, Arc<Program>>,
    oldest_first: VecDeque<Id>,
    nodes: usize,
}

impl Programs {
    pub fn get(&self, sample: Id) -> Option<Arc<Program>> {
        self.by_sample.get(&sample).cloned()
    }

    pub fn draw(&self, rng: &mut Rng) -> Option<Id> {
        rng.choice(&self.oldest_first).copied()
    }

    pub fn insert(&mut self, sample: Id, program: Arc<Program>) {
        self.remove(sample);
        self.nodes += program.tree.capacity();
        while self.nodes > CACHED_NODES
            && let Some(&oldest) = self.oldest_first.front()
        {
            self.remove(oldest);
        }
        self.by_sample.insert(sample, program);
        self.oldest_first.push_back(sample);
    }

    pub fn remove(&mut self, sample: Id) {
        if let Some(program) = self.by_sample.remove(&sample) {
            self.nodes -= program.tree.capacity();
            let position = self.oldest_first.iter().position(|&cached| cached == sample);
            self.oldest_first.remove(position.expect("both hold the same samples"));
        }
    }
}
