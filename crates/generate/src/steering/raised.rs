//! What raising a kind's weight means for the constructs that it needs around it.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::groups::CLASS_MEMBER;
use espalier_ast::{Field, Flag};

use crate::config::{Count, Nodes};

/// A carrier rises by this power of the factor on what it carries.
const CARRIED: f32 = 0.8;
/// Past this factor, a kind that is rare in a field also starts to lose its rarity.
const CATCH_UP: f32 = 5.0;
/// The share of a field at which a kind is no longer rare.
const COMMON_SHARE: f32 = 0.05;

/// The factor on each kind's weight.
pub struct Factors {
    /// As the user gave it.
    pub own: [f32; Kind::COUNT],
    /// Where the user gave none, what the kinds that it carries give it.
    pub carried: [f32; Kind::COUNT],
    awaits: f32,
}

impl Factors {
    pub fn new(settings: &Nodes) -> Self {
        let given = |kind: Kind| settings.get(&kind).and_then(|settings| settings.weight);
        let own = std::array::from_fn(|index| given(Kind::ALL[index]).unwrap_or(1.0));
        let mut carried: [f32; Kind::COUNT] = own;
        let mut carry = |carriers: &[Kind], factor: f32| {
            for carrier in carriers.iter().filter(|carrier| factor > 1.0 && given(**carrier).is_none()) {
                carried[*carrier as usize] = carried[*carrier as usize].max(factor.powf(CARRIED));
            }
        };
        let mut awaits = own[AwaitExpression as usize];
        for (kind, settings) in settings {
            carry(carriers(*kind), own[*kind as usize]);
            if settings.fields.contains_key(&Field::Label) {
                carry(&[LabeledStatement], 30.0);
            }
            if settings.flags.get(&Flag::Await).is_some_and(|odds| *odds > 0.0) {
                carry(&[FunctionDeclaration], 10.0);
                awaits = awaits.max(10.0);
            }
        }
        Self { own, carried, awaits }
    }

    /// A default probability of a flag, with its odds raised as the kind that needs the flag is.
    pub fn flag(&self, flag: Flag, default: f32) -> f32 {
        let factor = match flag {
            Flag::Generator => self.own[YieldExpression as usize],
            Flag::Async => self.awaits,
            _ => 1.0,
        };
        let odds = default * factor.clamp(1.0, 50.0);
        odds / (odds + 1.0 - default)
    }
}

/// A kind's weight in a field whose default weights come to `total`.
pub fn weight(default: f32, total: f32, factor: f32) -> f32 {
    let caught_up = (default * (factor / CATCH_UP).powi(2)).min(total * COMMON_SHARE);
    (default.max(caught_up) * factor).min(f32::MAX / 1e6)
}

/// A list that can hold a kind raised by `factor` is not left empty.
pub fn count(default: Count, factor: f32) -> Count {
    Count { min: default.min.max(usize::from(factor > CATCH_UP)), ..default }
}

/// The kinds without which this one cannot occur, or hardly does.
fn carriers(kind: Kind) -> &'static [Kind] {
    match kind {
        YieldExpression | AwaitExpression | ReturnStatement | MetaProperty | AssignmentPattern | RestElement => {
            &[FunctionDeclaration]
        }
        BreakStatement | ContinueStatement => &[ForStatement],
        Import | V8IntrinsicIdentifier => &[CallExpression],
        SwitchCase => &[SwitchStatement],
        CatchClause => &[TryStatement],
        TemplateElement => &[TemplateLiteral],
        DirectiveLiteral => &[Directive],
        ObjectProperty | ObjectMethod => &[ObjectExpression],
        PrivateName => &[ClassPrivateProperty, ClassDeclaration],
        Super => &[ClassMethod, ClassDeclaration, MemberExpression],
        ClassBody => &[ClassDeclaration],
        _ if kind.is(CLASS_MEMBER) => &[ClassDeclaration],
        ImportSpecifier | ImportDefaultSpecifier | ImportNamespaceSpecifier | ImportAttribute => &[ImportDeclaration],
        ExportSpecifier | ExportNamespaceSpecifier => &[ExportNamedDeclaration],
        _ => &[],
    }
}
