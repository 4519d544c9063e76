use std::sync::Arc;

use espalier_generate::Mutation;
use serde::{Deserialize, Serialize};

use super::{Ending, Id};

/// What those who watch a campaign want to see. The default is nothing.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Watch {
    /// New samples of any origin.
    pub everything: bool,
    /// The variants of these, which jobs pick now and then so that there are some.
    pub parents: Vec<Id>,
}

/// One new sample and its run. It holds whole texts, so that no job spends time on a diff.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Observation {
    pub job: usize,
    /// The sample that was picked, with its source. None for a program that was generated from nothing.
    pub parent: Option<(Id, Arc<str>)>,
    pub mutations: Vec<Mutation>,
    pub source: String,
    pub ending: Ending,
    pub new_edges: usize,
    /// Its id, if it joined the corpus.
    pub kept: Option<Id>,
}
