//! Operators, with operands that suit them and each other.

use espalier_ast::{Field, Flag, Kind, NodeId, Role};

use super::Builder;
use super::choose::Fit;
use crate::knowledge::{Type, Want};

const COMPARISONS: [&str; 10] = ["==", "!=", "===", "!==", "<", "<=", ">", ">=", "in", "instanceof"];

/// Whether an operator gives a boolean.
pub fn compares(operator: &str) -> bool {
    COMPARISONS.contains(&operator)
}

impl Builder<'_> {
    pub fn unary(&mut self, want: Want) -> Option<NodeId> {
        let node = self.tree.add(Kind::UnaryExpression);
        let gives = want.usual_type();
        let operator = self.draw_choice(node, |operator| match gives {
            Type::NUMBER => matches!(operator, "-" | "+" | "~"),
            Type::BIGINT => matches!(operator, "-" | "~"),
            Type::BOOLEAN => matches!(operator, "!" | "delete"),
            Type::STRING => operator == "typeof",
            Type::UNDEFINED => operator == "void",
            _ => true,
        })?;
        match operator {
            "delete" => self.put(node, Field::Argument, |this| {
                let is_strict = this.scope.frame.context.strict;
                this.choose(Fit::ANY.favour(&[Kind::MemberExpression]), |this, kind| match kind {
                    Kind::MemberExpression => this.member_target(None, false),
                    Kind::Identifier if is_strict => None,
                    _ => this.expression_of(kind, Want::Any),
                })
            }),
            "-" | "~" | "+" if gives == Type::BIGINT => self.fill(node, Field::Argument, Want::BIGINT),
            "-" | "~" | "+" => self.fill(node, Field::Argument, Want::Numeric),
            _ => self.fill(node, Field::Argument, Want::Any),
        }
        .and(Some(node))
    }

    pub fn update(&mut self) -> Option<NodeId> {
        let node = self.tree.add(Kind::UpdateExpression);
        self.draw_choice(node, |_| true)?;
        self.draw_flag(node, Flag::Prefix, true);
        self.put(node, Field::Argument, |this| {
            this.choose(Fit::ANY, |this, kind| match kind {
                Kind::Identifier => this.assignable(|of| matches!(of, Type::NUMBER | Type::BIGINT)),
                _ => this.pattern_of(kind, Role::Target, Type::NUMBER),
            })
        })
        .and(Some(node))
    }

    pub fn binary(&mut self, want: Want) -> Option<NodeId> {
        let node = self.tree.add(Kind::BinaryExpression);
        let gives = match want.usual_type() {
            Type::ANY if self.scope.frame.depth == 0 && self.chance(0.2) => Type::BIGINT,
            gives => gives,
        };
        let operator = self.draw_choice(node, |operator| match gives {
            Type::ANY => true,
            Type::BOOLEAN => compares(operator),
            Type::STRING => operator == "+",
            _ => !compares(operator) && (gives != Type::BIGINT || operator != ">>>"),
        })?;
        let (left, right) = self.operands(operator, gives);
        self.put(node, Field::Left, |this| {
            let is_private = operator == "in" && this.table().allowed.contains(Kind::PrivateName) && this.rng.bool();
            is_private.then(|| this.private_name(|_, _| true)).flatten().or_else(|| this.expression(left))
        })?;
        self.put(node, Field::Right, |this| this.right_operand(operator, left, right)).and(Some(node))
    }

    /// Kinds that give one of their operands.
    pub fn passing(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        let node = self.tree.add(kind);
        let want = if want.takes_anything() { Want::Any } else { want };
        match kind {
            Kind::LogicalExpression => {
                self.draw_choice(node, |_| true)?;
                self.fill(node, Field::Left, want)?;
                self.fill(node, Field::Right, want)?;
            }
            Kind::ConditionalExpression => {
                self.fill(node, Field::Test, Want::Any)?;
                self.fill(node, Field::Consequent, want)?;
                self.fill(node, Field::Alternate, want)?;
            }
            _ => {
                let count = self.within(node, Field::Expressions, Self::draw_count).max(2);
                for index in 1..=count {
                    self.append(node, Field::Expressions, |this| {
                        this.expression(if index == count { want } else { Want::Fresh })
                    })?;
                }
            }
        }
        Some(node)
    }

    /// It keeps the type of what it assigns to.
    pub fn assignment(&mut self, want: Want) -> Option<NodeId> {
        let node = self.tree.add(Kind::AssignmentExpression);
        let left = self.put(node, Field::Left, |this| match want {
            Want::Using(object) => this.member_target(Some(object), true),
            _ => this.pattern(Role::Target),
        })?;
        let wanted = self.scope.pattern_want(&self.tree, left);
        let is_simple = matches!(self.tree.kind(left), Kind::Identifier | Kind::MemberExpression);
        let (holds, guarded) = (wanted.usual_type(), self.scope.frame.guarded);
        let operator = self.draw_choice(node, |operator| match operator {
            "=" => true,
            _ if !is_simple => false,
            "&&=" | "||=" | "??=" => true,
            _ if wanted == Want::INDEX => guarded,
            "+=" if holds == Type::STRING => true,
            ">>>=" if holds == Type::BIGINT => guarded,
            _ => guarded || matches!(holds, Type::NUMBER | Type::BIGINT | Type::ANY),
        })?;
        let operator = operator.trim_end_matches('=');
        let right = match operator {
            "" | "&&" | "||" | "??" => wanted,
            _ => self.operands(operator, if holds == Type::ANY { Type::NUMBER } else { holds }).1,
        };
        self.put(node, Field::Right, |this| this.right_operand(operator, wanted, right)).and(Some(node))
    }

    /// A variable that may be assigned to.
    pub fn assignable(&mut self, holds: impl Fn(Type) -> bool) -> Option<NodeId> {
        let dares = self.dares();
        let variable = self.pick_variable(|_, variable| dares || variable.assignable && holds(variable.value.of));
        let name = match variable {
            Some(variable) => variable.name,
            // Sloppy code may assign to a name that nothing declares.
            None if self.table().exact => self.fresh_name(crate::names::Purpose::Variable),
            None => return None,
        };
        self.identifier(name)
    }

    fn operands(&mut self, operator: &str, gives: Type) -> (Want, Want) {
        let comparable = [Want::Numeric, Want::Numeric, Want::BIGINT, Want::STRING];
        match operator {
            "in" => (Want::Key, Want::OBJECT),
            "instanceof" => (Want::Any, Want::Constructor),
            "===" | "!==" | "==" | "!=" if self.rng.bool() => (Want::Any, Want::Any),
            _ if compares(operator) => (comparable[self.rng.usize(..4)], comparable[self.rng.usize(..4)]),
            _ if gives == Type::BIGINT => (Want::BIGINT, Want::BIGINT),
            "+" if gives == Type::STRING || gives == Type::ANY && self.rng.bool() => (Want::STRING, Want::Textual),
            "+" => (Want::NUMBER, Want::NUMBER),
            _ => (Want::Numeric, Want::Numeric),
        }
    }

    /// BigInt arithmetic throws on a zero divisor, and crawls on a large exponent or shift.
    fn right_operand(&mut self, operator: &str, left: Want, want: Want) -> Option<NodeId> {
        let largest = match operator {
            _ if left != Want::BIGINT || want != Want::BIGINT || self.table().exact => None,
            "**" => Some(9),
            "<<" | ">>" => Some(200),
            "/" | "%" if !self.scope.frame.guarded => Some(u128::MAX >> self.rng.u8(..127)),
            _ => None,
        };
        match largest {
            Some(largest) => {
                Some(self.tree.add_text(Kind::BigIntLiteral, &self.rng.u128(1..=largest).to_string(), None))
            }
            None => self.expression(want),
        }
    }
}
