//! What raising a kind's weight means for the constructs that it needs around it.

use espalier_ast::Flag;
use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::CLASS_MEMBER;

use crate::config::Nodes;

/// A carrier rises by this power of the factor on what it carries.
const CARRIED: f32 = 0.8;

/// The factor on each kind's default weight: the user's, or else what the kinds that it carries give it.
pub fn factors(settings: &Nodes) -> [f32; Kind::COUNT] {
    let own = |kind: Kind| settings.get(&kind).and_then(|settings| settings.weight);
    let mut factors = [1.0; Kind::COUNT];
    for kind in Kind::ALL.iter().copied() {
        let Some(factor) = own(kind) else { continue };
        factors[kind as usize] = factor;
        for carrier in carriers(kind).iter().filter(|carrier| own(**carrier).is_none()) {
            factors[*carrier as usize] = factors[*carrier as usize].max(factor.powf(CARRIED));
        }
    }
    factors
}

/// A default probability of a flag, with its odds raised as the kind that needs the flag is.
pub fn flag(flag: Flag, default: f32, factors: &[f32; Kind::COUNT]) -> f32 {
    let factor = match flag {
        Flag::Generator => factors[YieldExpression as usize],
        Flag::Async => factors[AwaitExpression as usize],
        _ => 1.0,
    };
    let odds = default * factor.clamp(1.0, 50.0);
    odds / (odds + 1.0 - default)
}

/// The kinds without which this one cannot occur, or hardly does.
fn carriers(kind: Kind) -> &'static [Kind] {
    match kind {
        YieldExpression | AwaitExpression | ReturnStatement | MetaProperty | AssignmentPattern | RestElement => {
            &[FunctionDeclaration]
        }
        BreakStatement | ContinueStatement => &[ForStatement],
        SwitchCase => &[SwitchStatement],
        CatchClause => &[TryStatement],
        TemplateElement => &[TemplateLiteral],
        DirectiveLiteral => &[Directive],
        ObjectProperty | ObjectMethod => &[ObjectExpression],
        PrivateName => &[ClassPrivateProperty, ClassDeclaration],
        Super => &[ClassMethod, ClassDeclaration],
        ClassBody => &[ClassDeclaration],
        _ if kind.is(CLASS_MEMBER) => &[ClassDeclaration],
        ImportSpecifier | ImportDefaultSpecifier | ImportNamespaceSpecifier | ImportAttribute => &[ImportDeclaration],
        ExportSpecifier | ExportNamespaceSpecifier => &[ExportNamedDeclaration],
        _ => &[],
    }
}
