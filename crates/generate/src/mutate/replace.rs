//! Puts a new node, or a variable, where another node was.

use espalier_ast::schema::groups::{CLASS, EXPRESSION, MEMBER, STATEMENT};
use espalier_ast::{Field, Kind, KindSet, NodeId, Place, Role, print_node};

use super::remove::is_referred_to;
use super::sites::Site;
use super::{Change, describe};
use crate::build::Builder;
use crate::description::Usage;
use crate::knowledge::{Origin, Type, Want};

impl Change<'_, '_> {
    pub(super) fn replace(&mut self) -> Option<String> {
        self.at_site(|builder, site @ Site { place, .. }| {
            let old = site.node?;
            let new = match builder.tree.kind(old) {
                kind if kind.is(EXPRESSION) && is_namespace(builder, place) => None,
                kind if kind.is(EXPRESSION) => {
                    let want = want_at(builder, place);
                    builder.expression(want)
                }
                kind if kind.is(STATEMENT) => {
                    (!is_referred_to(&builder.tree, old)).then(|| builder.lone_statement())?
                }
                _ => builder.element(site.role),
            }?;
            put(builder, place, new)
        })
    }

    pub(super) fn operand(&mut self) -> Option<String> {
        self.at_site(|builder, site @ Site { place, .. }| {
            if is_namespace(builder, place) {
                return None;
            }
            let (want, old) = (want_at(builder, place), builder.tree.name_of(site.node?));
            let variable = builder.pick_variable(|builder, variable| {
                want != Want::Fresh
                    && Some(variable.name) != old
                    && builder.scope.satisfies(&builder.tree, variable.value, want)
            })?;
            let new = builder.identifier(variable.name)?;
            put(builder, place, new)
        })
    }
}

pub(super) fn put(builder: &mut Builder, place: Place, new: NodeId) -> Option<String> {
    builder.admit(new)?;
    let tree = &builder.tree;
    let is_same = |old| tree.kind(old) == tree.kind(new) && print_node(tree, old) == print_node(tree, new);
    if tree.at(place).is_some_and(is_same) {
        return None;
    }
    builder.tree.replace(place, new);
    Some(describe(builder, new))
}

/// Whether the place holds the `Math` of `Math.max`, for which no other value will do.
fn is_namespace(builder: &Builder, place: Place) -> bool {
    let is_builtin = |object| matches!(builder.scope.infer(&builder.tree, object).origin, Origin::Builtin(_));
    place.field == Field::Object && !builder.table().exact && builder.tree.at(place).is_some_and(is_builtin)
}

/// What the parent asks of a place. Where it does not tell, a value like the one that is there.
pub(super) fn want_at(builder: &mut Builder, place: Place) -> Want {
    let (tree, scope) = (&builder.tree, &builder.scope);
    let Place { parent, field, index } = place;
    match (tree.kind(parent), field) {
        (kind, Field::Arguments) => {
            let usage = if kind == Kind::NewExpression { Usage::Construct } else { Usage::Call };
            let callee = scope.callee(tree, scope.infer(tree, tree.child(parent, Field::Callee)), usage);
            match scope.argument_want(tree, callee, index) {
                Want::Any => {}
                want => return want,
            }
        }
        (Kind::ExpressionStatement, _) => return Want::Fresh,
        (Kind::VariableDeclarator, _) if !is_referred_to(tree, parent) => return Want::Fresh,
        (Kind::NewExpression, Field::Callee) | (_, Field::SuperClass) => return Want::Constructor,
        (_, Field::Callee | Field::Tag) => return Want::FUNCTION,
        (_, Field::Key | Field::Property) => return Want::Key,
        (_, Field::Test) => return Want::Any,
        _ => {}
    }
    let Some(old) = tree.at(place) else { return Want::Any };
    let value = scope.infer(tree, old);
    match value.made_by(tree, KindSet::of(&[Kind::NumericLiteral])).map(|literal| tree.number(literal)) {
        // It may be a size or an index.
        Some(small) if small.fract() == 0.0 && small < 1000.0 => Want::Integer(0, small as i64 * 2 + 4),
        _ if value.made_by(tree, CLASS).is_some() => Want::Constructor,
        _ if value.of == Type::ANY && tree.kind(parent).is(MEMBER) => Want::OBJECT,
        _ => Want::of(value.of),
    }
}

impl Builder<'_> {
    /// A new node for the place, other than a statement.
    pub(super) fn element(&mut self, role: Role) -> Option<NodeId> {
        let place = self.place();
        match self.slot() {
            (Kind::ClassBody, _) => self.class_member(),
            (Kind::ObjectExpression, _) => self.property(None, Want::Any),
            (_, Field::Cases) => self.switch_case(),
            (_, Field::Directives) => self.directive(),
            (_, Field::Handler) => self.catch_clause(),
            (_, Field::Finalizer) => self.block(),
            (Kind::IfStatement, _) => self.lone_statement(),
            (_, Field::Params) | (Kind::ArrayPattern, _) => self.element_pattern(role, Type::ANY, false, true),
            (_, Field::Param) => self.pattern_for(role, Type::ANY),
            (kind, field)
                if role == Role::Value
                    && kind != Kind::TemplateLiteral
                    && kind.field(field)?.accepts.contains(Kind::CallExpression) =>
            {
                let want = want_at(self, place);
                self.expression(want)
            }
            _ => None,
        }
    }
}
