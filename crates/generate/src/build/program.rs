//! A whole program, from nothing.

use espalier_ast::{Field, Kind, Tree};

use super::Builder;

/// Nodes that one top-level statement should take.
const STATEMENT_SIZE: std::ops::Range<usize> = 20..120;

impl Builder<'_> {
    /// The builder keeps nearly every early-error rule by itself. Being `careful` checks each statement as well.
    pub fn program(&mut self, careful: bool) {
        self.allow(0);
        self.draw_choice(Tree::ROOT, |_| true);
        self.put_optional(Tree::ROOT, Field::Interpreter, |this| {
            Some(this.tree.add_text(Kind::InterpreterDirective, "/usr/bin/env js", None))
        });
        self.allow(STATEMENT_SIZE.end);
        self.put_directives(Tree::ROOT);
        self.within(Tree::ROOT, Field::Body, |this| {
            let (count, is_exact) = (this.draw_count(), this.table().exact_count);
            let mut list = Vec::new();
            for _ in 0..count * 4 {
                if list.len() >= count || !is_exact && this.tree.capacity() > this.model.config.program.size {
                    break;
                }
                let (mark, length) = (this.scope.mark(), list.len());
                let room = this.rng.usize(STATEMENT_SIZE);
                this.allow(room);
                this.next_statements(length + 1 == count, &mut list);
                if careful || this.steering.is_steered() {
                    this.tree.set_list(Tree::ROOT, Field::Body, list.iter().copied());
                }
                if is_exact && list.len() > count || careful && espalier_ast::check(&this.tree).is_err() {
                    this.scope.leave(mark);
                    list.truncate(length);
                }
            }
            this.tree.set_list(Tree::ROOT, Field::Body, list);
        });
    }
}
