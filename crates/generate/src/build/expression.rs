//! Builds an expression for a want, by way of the builder for its kind.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::LITERAL;
use espalier_ast::{Field, Flag, KindSet, NodeId};

use super::Builder;
use super::choose::Fit;
use crate::description::Usage;
use crate::knowledge::{Span, Type, Want};
use crate::names::name;

/// How often an idiom stands in for a plain value, such as an object with a `valueOf` for a number.
const STAND_IN: f32 = 0.4;
/// Below this many expressions, a value is kept plain.
const STAND_IN_DEPTH: usize = 4;

/// Kinds that give whatever is asked of them.
const PASSING: KindSet = KindSet::of(&[Identifier, ConditionalExpression, SequenceExpression]);
/// Kinds that give a type through a built-in.
const PRODUCING: KindSet = PASSING.with(&[CallExpression, NewExpression, MemberExpression, LogicalExpression]);
const OPERATORS: KindSet = PRODUCING.with(&[UnaryExpression, BinaryExpression]);

impl Builder<'_> {
    pub fn fill(&mut self, parent: NodeId, field: Field, want: Want) -> Option<NodeId> {
        self.put(parent, field, |this| this.expression(want))
    }

    /// Now and then the value is meant to fail the want.
    pub fn expression(&mut self, want: Want) -> Option<NodeId> {
        let want = self.settle(want);
        if let Some(node) = self.wished_expression(want) {
            return Some(node);
        }
        if !self.table().exact && !matches!(want, Want::Fresh | Want::Using(_)) {
            let is_hostile = self.scope.frame.depth <= STAND_IN_DEPTH && self.dares();
            if let Some(node) = is_hostile.then(|| self.hostile(want)).flatten() {
                return Some(node);
            }
        }
        let stands_in = self.scope.frame.depth < STAND_IN_DEPTH && !self.is_crowded();
        if stands_in && self.chance(self.model.config.program.idiom_share * STAND_IN) {
            let stand_in = if self.table().exact { None } else { self.idiom_value(want, false) };
            return stand_in.or_else(|| self.plain_expression(want));
        }
        self.plain_expression(want).or_else(|| self.idiom_value(want, false))
    }

    pub fn plain_expression(&mut self, want: Want) -> Option<NodeId> {
        let want = self.settle(want);
        let fit = self.fit(want);
        self.choose(fit, |this, kind| {
            let suited = fit.kinds().contains(kind).then(|| this.expression_of(kind, want)).flatten();
            suited.or_else(|| this.table().exact.then(|| this.expression_of(kind, Want::Fresh))?)
        })
    }

    /// A value that will likely make its user throw, or take a rare path.
    pub fn hostile(&mut self, want: Want) -> Option<NodeId> {
        let primitives = [Type::SYMBOL, Type::BIGINT, Type::UNDEFINED, Type::NULL, Type::STRING, Type::OBJECT];
        match (want, self.rng.u8(..10)) {
            (Want::Source, 0..9) => self.broken_source(),
            (Want::Text(_) | Want::Word(_), 0..6) => self.damaged_text(want),
            (Want::Integer(..) | Want::Numeric | Want::NUMBER | Want::Key, 0..4) => self.extreme_number(),
            (_, 0..7) => self.idiom_value(want, true),
            (_, 7) => self.plain_expression(Want::Any),
            _ => {
                let primitive = self.rng.choice(primitives)?;
                self.plain_expression(Want::Type(primitive))
            }
        }
        .and_then(|node| self.admit(node))
    }

    pub fn expression_of(&mut self, kind: Kind, want: Want) -> Option<NodeId> {
        match kind {
            Identifier => self.variable(want),
            ThisExpression => {
                self.scope.satisfies(&self.tree, self.scope.frame.this, want).then(|| self.tree.add(kind))
            }
            MetaProperty => self.meta_property(),
            _ if kind.is(LITERAL) => self.literal(kind, want),
            ArrayExpression => self.array(want),
            ObjectExpression => self.object(want),
            SpreadElement => self.spread(),
            FunctionExpression | ArrowFunctionExpression => self.function(kind, want),
            ClassExpression => self.class(kind),
            UnaryExpression => self.unary(want),
            UpdateExpression => self.update(),
            BinaryExpression => self.binary(want),
            LogicalExpression | ConditionalExpression | SequenceExpression => self.passing(kind, want),
            AssignmentExpression => self.assignment(want),
            OptionalMemberExpression => self.chain_link(kind).or_else(|| self.member(kind, want)),
            OptionalCallExpression => self.chain_link(kind).or_else(|| self.call(kind, Usage::Call, want)),
            MemberExpression => self.member(kind, want),
            CallExpression => self.call(kind, Usage::Call, want),
            NewExpression => self.call(kind, Usage::Construct, want),
            TaggedTemplateExpression => self.tagged_template(),
            YieldExpression | AwaitExpression => self.suspension(kind),
            _ => None,
        }
    }

    /// Decides between a want's alternatives.
    fn settle(&mut self, want: Want) -> Want {
        match want {
            Want::OneOf(options) => {
                let option = self.rng.choice(self.catalog.wants.parts(options)).copied();
                self.settle(option.unwrap_or_default())
            }
            _ => want,
        }
    }

    fn fit(&self, want: Want) -> Fit {
        let (passing, producing, operators) = (Fit::only(PASSING), Fit::only(PRODUCING), Fit::only(OPERATORS));
        let mut fit = match want {
            Want::Fresh | Want::OneOf(_) => Fit::ANY,
            Want::Any if self.scope.frame.guarded => Fit::ANY,
            Want::Any => Fit::ANY.rarely(&[BigIntLiteral]),
            Want::Using(_) => {
                Fit::only(KindSet::of(&[CallExpression, NewExpression, MemberExpression, AssignmentExpression]))
            }
            Want::Type(Type::BOOLEAN) => operators.favour(&[BooleanLiteral]),
            Want::NUMBER => operators.favour(&[NumericLiteral]).rarely(&[UpdateExpression]),
            Want::BIGINT => operators.favour(&[BigIntLiteral]),
            Want::STRING => Fit::only(OPERATORS.with(&[TemplateLiteral])).favour(&[StringLiteral]),
            Want::Type(Type::NULL) => Fit::only(KindSet::of(&[NullLiteral])),
            Want::Type(Type::UNDEFINED) => Fit::only(KindSet::of(&[Identifier, UnaryExpression])),
            Want::Type(Type::REGEXP) => producing.favour(&[RegExpLiteral]),
            Want::Type(Type::ARRAY) => producing.favour(&[ArrayExpression]),
            Want::OBJECT => {
                Fit::only(PRODUCING.with(&[ArrayExpression, FunctionExpression, RegExpLiteral, ClassExpression]))
                    .favour(&[ObjectExpression])
            }
            // No built-in makes one from nothing, so only a variable or an idiom can give it.
            Want::Type(of) if !self.catalog.can_make(of) => Fit::only(KindSet::of(&[Identifier])),
            Want::Type(_) => producing.favour(&[NewExpression]),
            Want::Numeric => Fit::only(OPERATORS.with(&[BooleanLiteral, NullLiteral]))
                .favour(&[NumericLiteral])
                .rarely(&[StringLiteral]),
            Want::Integer(..) => passing.favour(&[NumericLiteral]),
            Want::Textual => Fit::only(OPERATORS.with(&[TemplateLiteral, NumericLiteral])).favour(&[StringLiteral]),
            Want::Text(_) | Want::Word(_) | Want::Source => passing.favour(&[StringLiteral]),
            Want::Key => {
                Fit::only(PASSING.with(&[MemberExpression, TemplateLiteral])).favour(&[StringLiteral, NumericLiteral])
            }
            Want::Callback(_) => passing.favour(&[ArrowFunctionExpression, FunctionExpression]),
            Want::Constructor => {
                Fit::only(PASSING.with(&[FunctionExpression, ClassExpression])).rarely(&[MemberExpression])
            }
            Want::Iterable(Span::ANY) => Fit::only(PRODUCING.with(&[StringLiteral])).favour(&[ArrayExpression]),
            Want::Iterable(_) | Want::List(_) | Want::Tuple(_) => passing.favour(&[ArrayExpression]),
            Want::Record(_) | Want::Dictionary(_) => passing.favour(&[ObjectExpression]),
        };
        if matches!(want, Want::Type(_)) {
            fit.usual = fit.usual.with(&[ThisExpression]);
        }
        fit
    }

    fn variable(&mut self, want: Want) -> Option<NodeId> {
        let constant = match (want, self.rng.u8(..40)) {
            (Want::Type(Type::UNDEFINED), _) | (Want::Any, 0..3) | (Want::Numeric, 0) => Some(name!("undefined")),
            (Want::Any | Want::Numeric | Want::NUMBER, 3) => Some(name!("NaN")),
            (Want::Any | Want::Fresh | Want::OBJECT | Want::ITERABLE, 4..10) if self.scope.frame.has_arguments => {
                Some(name!("arguments"))
            }
            (Want::Any | Want::Fresh, 10) | (Want::Constructor, 10..25) => return self.builtin_value(Identifier, want),
            _ => None,
        };
        let name = constant.or_else(|| {
            Some(self.pick_variable(|this, variable| this.scope.satisfies(&this.tree, variable.value, want))?.name)
        });
        match name {
            Some(name) => self.identifier(name),
            None if want == Want::Constructor || self.table().exact => self.builtin_value(Identifier, want),
            None => None,
        }
    }

    fn meta_property(&mut self) -> Option<NodeId> {
        let context = self.scope.frame.context;
        let is_import = context.module && (!context.new_target || self.rng.bool());
        let (meta, property) =
            if is_import { (name!("import"), name!("meta")) } else { (name!("new"), name!("target")) };
        let node = self.tree.add(MetaProperty);
        self.put(node, Field::Meta, |this| this.identifier(meta))?;
        self.put(node, Field::Property, |this| this.identifier(property))?;
        Some(node)
    }

    pub fn spread(&mut self) -> Option<NodeId> {
        let want = if self.slot().0 == ObjectExpression { Want::Any } else { Want::ITERABLE };
        let node = self.tree.add(SpreadElement);
        self.fill(node, Field::Argument, want).and(Some(node))
    }

    fn suspension(&mut self, kind: Kind) -> Option<NodeId> {
        let node = self.tree.add(kind);
        if kind == AwaitExpression {
            let want = if self.rng.bool() { Want::Type(Type::PROMISE) } else { Want::Any };
            self.fill(node, Field::Argument, want).or_else(|| self.fill(node, Field::Argument, Want::Any))?;
        } else if self.draw_flag(node, Flag::Delegate, true) {
            self.fill(node, Field::Argument, Want::ITERABLE)?;
        } else {
            self.put_optional(node, Field::Argument, |this| this.expression(Want::Any));
        }
        Some(node)
    }
}
