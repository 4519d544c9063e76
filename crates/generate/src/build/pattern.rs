//! What is declared or assigned to: names, properties and destructuring patterns.

use espalier_ast::Kind::{self, *};
use espalier_ast::{Field, Flag, KindSet, NodeId, Role};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::{Type, Want};
use crate::names::Purpose;

const SIMPLE: KindSet = KindSet::of(&[Identifier, MemberExpression]);

impl Builder<'_> {
    /// A whole pattern, whose value will be made to suit it.
    pub fn pattern(&mut self, role: Role) -> Option<NodeId> {
        self.choose(Fit::ANY, |this, kind| match kind {
            Identifier if role == Role::Target => this.assignable(|_| true),
            _ => this.pattern_of(kind, role, Type::ANY),
        })
    }

    /// A pattern for a value that is given, and is of this type.
    pub fn pattern_for(&mut self, role: Role, of: Type) -> Option<NodeId> {
        self.choose(Fit::only(self.destructuring(of)), |this, kind| this.pattern_of(kind, role, of))
    }

    /// A parameter, or a part of a larger pattern: it may have a default, and the last may take the rest.
    pub fn element_pattern(&mut self, role: Role, of: Type, is_destructurable: bool, is_last: bool) -> Option<NodeId> {
        let kinds = if is_destructurable { KindSet::ALL } else { self.destructuring(of) };
        self.choose(Fit::only(kinds.with(&[AssignmentPattern, RestElement])), |this, kind| match kind {
            RestElement if !is_last => None,
            _ => this.pattern_of(kind, role, of),
        })
    }

    pub fn pattern_of(&mut self, kind: Kind, role: Role, of: Type) -> Option<NodeId> {
        if kind == Identifier {
            return self.pattern_name(role, of);
        }
        if kind == MemberExpression {
            return (role == Role::Target).then(|| self.member_target(None, true))?;
        }
        if kind == CallExpression {
            // Sloppy code may assign to a call. It always throws.
            return (!self.scope.frame.context.strict).then(|| self.expression_of(kind, Want::Fresh))?;
        }
        let node = self.tree.add(kind);
        match kind {
            AssignmentPattern => {
                let left = self.put(node, Field::Left, |this| match of {
                    Type::ANY => {
                        // The default does not help where there is a value and it cannot be iterated.
                        let fit = Fit::only(this.destructuring(Type::OBJECT))
                            .favour(&[ObjectPattern])
                            .rarely(&[ArrayPattern]);
                        this.choose(fit, |this, kind| this.pattern_of(kind, role, of))
                    }
                    _ => this.pattern_for(role, of),
                })?;
                self.fill(node, Field::Right, self.scope.pattern_want(&self.tree, left))?;
            }
            RestElement => {
                let of_object = self.slot().0 == ObjectPattern;
                self.put(node, Field::Argument, |this| {
                    this.choose(Fit::ANY, |this, kind| match of_object {
                        true => SIMPLE.contains(kind).then(|| this.pattern_of(kind, role, Type::OBJECT))?,
                        false => this.pattern_of(kind, role, Type::ARRAY),
                    })
                })?;
            }
            ArrayPattern => {
                let elements = self.within(node, Field::Elements, |this| {
                    let count = this.draw_count();
                    let element = |this: &mut Self, is_last| {
                        if this.draw_absence() {
                            Some(None)
                        } else {
                            this.element_pattern(role, Type::ANY, false, is_last).map(Some)
                        }
                    };
                    (1..=count).map(|position| element(this, position == count)).collect::<Option<Vec<_>>>()
                })?;
                self.tree.set_list(node, Field::Elements, elements);
            }
            ObjectPattern => {
                let count = self.within(node, Field::Properties, Self::draw_count);
                for position in 1..=count {
                    self.append(node, Field::Properties, |this| {
                        this.choose(Fit::ANY, |this, kind| match kind {
                            ObjectProperty => this.pattern_property(role),
                            _ => (position == count).then(|| this.pattern_of(kind, role, Type::ANY))?,
                        })
                    })?;
                }
            }
            _ => return None,
        }
        Some(node)
    }

    /// Destructuring throws unless the value is known to suit it.
    fn destructuring(&self, of: Type) -> KindSet {
        let mut kinds = SIMPLE;
        if of.has_properties() || self.scope.frame.guarded {
            kinds = kinds.with(&[ObjectPattern]);
        }
        if self.catalog.types.info(of).yields.is_some() || self.scope.frame.guarded {
            kinds = kinds.with(&[ArrayPattern]);
        }
        kinds
    }

    fn pattern_name(&mut self, role: Role, of: Type) -> Option<NodeId> {
        if role == Role::Target {
            return self.assignable(|holds| holds == Type::ANY || holds == of);
        }
        let name = self.fresh_name(Purpose::Variable);
        if of != Type::ANY {
            self.scope.assume(name, of);
        }
        self.identifier(name)
    }

    fn pattern_property(&mut self, role: Role) -> Option<NodeId> {
        let node = self.tree.add(ObjectProperty);
        let value = self.put(node, Field::Value, |this| this.element_pattern(role, Type::ANY, false, false))?;
        let target =
            if self.tree.kind(value) == AssignmentPattern { self.tree.child(value, Field::Left) } else { value };
        if self.draw_flag(node, Flag::Shorthand, self.tree.kind(target) == Identifier) {
            return self.put(node, Field::Key, |this| this.identifier(this.tree.name(target))).and(Some(node));
        }
        self.put_free_key(node, false)
    }

    /// `fits` picks among `var`, `let` and the rest, and `declarator` fills each declarator.
    pub fn declaration(
        &mut self,
        fits: impl Fn(&str) -> bool,
        count: Option<usize>,
        mut declarator: impl FnMut(&mut Self, NodeId, &str) -> Option<NodeId>,
    ) -> Option<NodeId> {
        let node = self.tree.add(VariableDeclaration);
        let keyword = self.draw_choice(node, fits)?;
        let built = self.put_list(node, Field::Declarations, count, |this, _| {
            let added = this.tree.add(VariableDeclarator);
            declarator(this, added, keyword).and(Some(added))
        });
        (built > 0).then_some(node)
    }

    pub fn variable_declaration(&mut self, want: Want) -> Option<NodeId> {
        let (context, (parent, field)) = (self.scope.frame.context, self.slot());
        let is_clause = !parent.field(field)?.is_list() && !matches!(parent, ForStatement | ExportNamedDeclaration);
        let may_dispose =
            matches!(parent, BlockStatement | StaticBlock | ForStatement) || parent == Program && context.module;
        let fits = |keyword: &str| match keyword {
            "var" => true,
            "using" => may_dispose && !matches!(want, Want::Using(_)),
            "await using" => may_dispose && context.can_await,
            _ => !is_clause,
        };
        let count = self.chance(0.92).then_some(1);
        self.declaration(fits, count, |this, node, keyword| {
            if keyword.ends_with("using") {
                this.put(node, Field::Id, |this| this.pattern_name(Role::Binding, Type::ANY))?;
                return this.fill(node, Field::Init, this.model.disposable);
            }
            let id = this.put(node, Field::Id, |this| match want {
                Want::Using(_) if !this.table().exact => this.pattern_name(Role::Binding, Type::ANY),
                _ => this.pattern(Role::Binding),
            })?;
            match this.tree.kind(id) {
                Identifier if keyword == "const" => this.fill(node, Field::Init, want),
                Identifier => this.put_optional(node, Field::Init, |this| this.expression(want)).or(Some(id)),
                _ => this.fill(node, Field::Init, this.scope.pattern_want(&this.tree, id)),
            }
        })
    }
}
