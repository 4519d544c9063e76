//! Builds the favourites of a campaign that aims at some code.

use espalier_ast::Kind::{CallExpression, Identifier, MemberExpression, NewExpression};
use espalier_ast::{Field, NodeId};

use super::Builder;
use crate::description::Usage;
use crate::idiom::{Body, Idiom};
use crate::knowledge::{Callee, Owner, Want};
use crate::learning::Use;
use crate::model::Feature;

/// Programs without favourites show what the others are to be compared with, and find new ones.
const FOCUSED_PROGRAMS: f32 = 0.8;
/// Of the statements at the top of such a program.
const FOCUSED_STATEMENTS: f32 = 0.6;

impl Builder<'_> {
    pub(super) fn decide_on_focus(&mut self) {
        self.is_focused = self.learning.focus.has_favourites() && self.chance(FOCUSED_PROGRAMS);
    }

    /// Now and then draws a favourite. A statement idiom is added at once, and anything else in the first place it suits.
    pub(super) fn make_a_wish(&mut self, list: &mut Vec<NodeId>) -> Option<()> {
        if !self.is_focused || !self.chance(FOCUSED_STATEMENTS / (1 + 3 * self.scope.frame.nesting) as f32) {
            return None;
        }
        let (model, favourite) = (self.model, self.learning.focus.draw(&mut self.rng)?);
        match model.feature_at(favourite) {
            Feature::Idiom(index) if matches!(model.idioms.all[index].body, Body::Statements(_)) => {
                self.statement_idiom(&model.idioms.all[index], list)?;
                self.note_use(Feature::Idiom(index));
                Some(())
            }
            other => {
                self.wish = Some(other);
                None
            }
        }
    }

    /// The built-in or the value idiom that is wished for, where any value will do.
    pub(super) fn wished_expression(&mut self, want: Want) -> Option<NodeId> {
        let is_free = matches!(want, Want::Fresh | Want::Any) && self.wish.is_some() && !self.table().exact;
        let wish = self.wish.take_if(|wish| is_free && !matches!(wish, Feature::Kind(_)))?;
        let node = match wish {
            Feature::Builtin(id) => {
                let builtin = self.catalog.builtin(id);
                let name = if self.catalog.owner(id) == Owner::Global { Identifier } else { MemberExpression };
                let call = match builtin.usage {
                    _ if !builtin.succeeds && !self.scope.frame.guarded => return None,
                    Usage::Call => self.tree.add(CallExpression),
                    Usage::Construct => self.tree.add(NewExpression),
                    Usage::Get | Usage::Set => {
                        return self.builtin_reference(name, id, None).and_then(|it| self.admit(it));
                    }
                };
                self.put(call, Field::Callee, |this| this.builtin_reference(name, id, None))?;
                self.arguments(call, Callee::Builtin(id), None)?
            }
            Feature::Idiom(index) => match &self.model.idioms.all[index] {
                Idiom { body: Body::Value { breaks: true, .. }, .. } if !self.scope.frame.guarded => return None,
                idiom => self.value_idiom(idiom, Want::Any)?,
            },
            Feature::Kind(_) | Feature::Mutator(_) => return None,
        };
        self.admit(node).inspect(|_| self.note_use(wish))
    }

    fn note_use(&mut self, feature: Feature) {
        self.used.push(Use { feature: self.model.feature(feature), guarded: self.scope.frame.guarded });
    }
}
