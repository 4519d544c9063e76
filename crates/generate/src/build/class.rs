//! Classes and their members.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Flag, NodeId};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::Want;
use crate::names::{Purpose, name};

impl Builder<'_> {
    pub fn class(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        self.put_own_name(node, Purpose::Class)?;
        self.put_optional(node, Field::SuperClass, |this| this.expression(Want::Constructor));
        self.put(node, Field::Body, |this| {
            let body = this.tree.add(ClassBody);
            // Each member enters the body anew, so that it sees the private names before it.
            for _ in 0..this.within(body, Field::Body, Self::draw_count) {
                this.append(body, Field::Body, Self::class_member);
            }
            Some(body)
        })
        .and(Some(node))
    }

    pub fn class_member(&mut self) -> Option<NodeId> {
        let body = self.place().parent;
        let has_constructor = self.tree.list(body, Field::Body).any(|member| self.tree.choice(member) == "constructor");
        self.choose(Fit::ANY, |this, kind| {
            let node = this.tree.add(kind);
            if kind == StaticBlock {
                this.put_statements(node, Field::Body);
                return Some(node);
            }
            let is_static = this.draw_flag(node, Flag::Static, true);
            let is_method = matches!(kind, ClassMethod | ClassPrivateMethod);
            let role = if is_method {
                this.draw_choice(node, |role| role != "constructor" || !has_constructor && !is_static)?
            } else {
                ""
            };
            match kind {
                _ if role == "constructor" => this.put(node, Field::Key, |this| this.identifier(name!("constructor"))),
                ClassPrivateMethod | ClassPrivateProperty => {
                    let name = this.fresh_name(Purpose::Private);
                    this.put(node, Field::Key, |this| this.private_named(name))
                }
                _ => this.put_free_key(node, true).filter(|_| !this.has_reserved_key(node)),
            }?;
            if is_method {
                return this.finish_function(node, Want::Any);
            }
            this.put_optional(node, Field::Value, |this| this.expression(Want::Any));
            Some(node)
        })
    }

    fn has_reserved_key(&self, member: NodeId) -> bool {
        let name = self.tree.name_of(self.tree.child(member, Field::Key));
        name == Some(name!("constructor")) || name == Some(name!("prototype"))
    }
}
