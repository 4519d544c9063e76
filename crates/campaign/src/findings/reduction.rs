//! Offers smaller recipes: fewer earlier scripts, then smaller scripts from the last to the first, then fewer flags.

use espalier_engine::Engine;
use espalier_generate::reduce::{Effort, Reducer};

use super::replay::Recipe;
use crate::tuning::{REDUCIBLE_SCRIPTS, SEQUENCE_TRIALS};

pub struct Reduction {
    engine: Engine,
    best: Recipe,
    pass: Pass,
}

enum Pass {
    /// Drops `size` of the earlier scripts from `start` on. Each sweep halves the size.
    Sequence {
        start: usize,
        size: usize,
        trials: usize,
    },
    Script {
        index: usize,
        reducer: Box<Reducer>,
    },
    /// The flags that are yet to be left out. The last is next.
    Flags(Vec<String>),
}

impl Reduction {
    pub fn new(engine: &Engine, best: Recipe) -> Self {
        let pass = Pass::Sequence { start: 0, size: best.scripts.len() / 2, trials: 0 };
        Self { engine: engine.clone(), best, pass }
    }

    /// The recipe to test, which stays the same until it is accepted or rejected. None when the work is done.
    pub fn candidate(&mut self) -> Option<Recipe> {
        let mut recipe = self.best.clone();
        let earlier = recipe.scripts.len() - 1;
        loop {
            self.pass = match &mut self.pass {
                &mut Pass::Sequence { start, size, trials } => {
                    if trials < SEQUENCE_TRIALS && start < earlier {
                        recipe.scripts.drain(start..earlier.min(start + size));
                        return Some(recipe);
                    } else if trials < SEQUENCE_TRIALS && size > 1 {
                        Pass::Sequence { start: 0, size: size.div_ceil(2), trials }
                    } else {
                        self.pass_before(if earlier < REDUCIBLE_SCRIPTS { earlier + 1 } else { 0 })
                    }
                }
                &mut Pass::Script { index, ref mut reducer } => match reducer.candidate() {
                    Some(tree) => {
                        recipe.scripts[index] = espalier_ast::print(tree).into();
                        return Some(recipe);
                    }
                    None => self.pass_before(index),
                },
                Pass::Flags(flags) => {
                    return Some(Recipe { flags: self.engine.without_flag(&recipe.flags, flags.last()?), ..recipe });
                }
            };
        }
    }

    /// An engine may refuse to start with this candidate's flags.
    pub fn is_on_flags(&self) -> bool {
        matches!(self.pass, Pass::Flags(_))
    }

    /// Takes the candidate back if it showed the finding, and nothing if not.
    pub fn answer(&mut self, accepted: Option<Recipe>) {
        match &mut self.pass {
            Pass::Sequence { start, size, trials } => {
                *trials += 1;
                *start += if accepted.is_some() { 0 } else { *size };
            }
            Pass::Script { reducer, .. } if accepted.is_some() => reducer.accept(),
            Pass::Script { reducer, .. } => reducer.reject(),
            Pass::Flags(flags) => _ = flags.pop(),
        }
        if let Some(recipe) = accepted {
            self.best = recipe;
        }
    }

    /// The pass for the last script before `end` that parses, or else that for the flags.
    fn pass_before(&self, end: usize) -> Pass {
        let script = (0..end).rev().find_map(|index| {
            let tree = espalier_ast::parse(&self.best.scripts[index], None).ok()?;
            Some(Pass::Script { index, reducer: Box::new(Reducer::new(tree, Effort::Thorough)) })
        });
        script.unwrap_or_else(|| Pass::Flags(self.engine.dispensable_flags(&self.best.flags)))
    }
}
