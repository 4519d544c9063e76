//! Array and object literals.

use espalier_ast::Kind::*;
use espalier_ast::{Field, Flag, KindSet, NodeId};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::{Key, Member, Span, Want};

/// About how many of its optional members a record has.
const OPTIONAL_MEMBERS: f32 = 3.0;

impl Builder<'_> {
    pub fn array(&mut self, want: Want) -> Option<NodeId> {
        let wants = &self.catalog.wants;
        let node = self.tree.add(ArrayExpression);
        let element = match want {
            Want::Tuple(parts) => {
                let parts = wants.parts(parts);
                let want = |index| parts.get(index).copied().unwrap_or_default();
                self.put_list(node, Field::Elements, Some(parts.len()), |this, index| this.expression(want(index)));
                return Some(node);
            }
            Want::List(element) | Want::Iterable(element) if element != Span::ANY => wants.first(element),
            // Engines store arrays of small integers and of doubles apart from the rest.
            _ => self.rng.choice([Want::Integer(-3, 40), Want::NUMBER, Want::STRING, Want::Any, Want::Any])?,
        };
        let allows_holes = element.usual_type() != crate::knowledge::Type::BIGINT && !element.usual_type().is_object();
        // Many built-ins refuse an empty list.
        let fewest = usize::from(!want.takes_anything());
        let elements = self.within(node, Field::Elements, |this| {
            let element = |this: &mut Self| {
                if allows_holes && this.draw_absence() { Some(None) } else { this.expression(element).map(Some) }
            };
            (0..this.draw_count().max(if this.table().exact_count { 0 } else { fewest }))
                .filter_map(|_| element(this))
                .collect::<Vec<_>>()
        });
        self.tree.set_list(node, Field::Elements, elements);
        Some(node)
    }

    pub fn object(&mut self, want: Want) -> Option<NodeId> {
        let node = self.tree.add(ObjectExpression);
        match want {
            Want::Record(members) => {
                let members = self.catalog.wants.members(members);
                let presence = (OPTIONAL_MEMBERS / members.len() as f32).min(0.65);
                for Member { key, want, required } in members.iter().copied() {
                    if required || self.chance(presence) {
                        self.append(node, Field::Properties, |this| this.property(Some(key), want))?;
                    }
                }
            }
            Want::Dictionary(value) => {
                let want = self.catalog.wants.first(value);
                self.put_list(node, Field::Properties, None, |this, _| this.property(None, want));
            }
            _ => _ = self.put_list(node, Field::Properties, None, |this, _| this.property(None, Want::Any)),
        }
        Some(node)
    }

    /// A member of an object literal that gives a wanted value when it is read.
    pub fn property(&mut self, key: Option<Key>, want: Want) -> Option<NodeId> {
        let is_free = key.is_none() && want == Want::Any;
        let is_callback = matches!(want, Want::Callback(_));
        let fit = match () {
            () if is_free => Fit::ANY,
            () if is_callback => Fit::only(KindSet::of(&[ObjectProperty, ObjectMethod])),
            () => Fit::only(KindSet::of(&[ObjectMethod])).favour(&[ObjectProperty]),
        };
        self.choose(fit, |this, kind| {
            if kind == SpreadElement {
                return this.spread();
            }
            let node = this.tree.add(kind);
            if kind == ObjectProperty && is_free && this.draw_flag(node, Flag::Shorthand, true) {
                let value = this.put(node, Field::Value, |this| this.expression_of(Identifier, want))?;
                return this.put(node, Field::Key, |this| this.identifier(this.tree.name(value))).and(Some(node));
            }
            match key {
                Some(key) => this.put_key(node, key),
                None => this.put_free_key(node, true),
            }?;
            if kind == ObjectProperty {
                return this.fill(node, Field::Value, want).and(Some(node));
            }
            this.draw_choice(node, |kind| is_free || kind == if is_callback { "method" } else { "get" })?;
            this.finish_function(node, want)
        })
    }
}
