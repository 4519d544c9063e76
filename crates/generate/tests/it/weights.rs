//! Each weight and table does what it says, as Babel sees the output.

use espalier_ast::Kind::{self, *};
use espalier_ast::schema::FieldSpec;
use espalier_ast::schema::groups::IMPORT_OR_EXPORT;
use espalier_ast::{Field, Flag, KindSet};

use crate::support::{Tally, generated, generator, previews};

const IN_MODULES: KindSet = IMPORT_OR_EXPORT.with(&[
    ImportSpecifier,
    ImportDefaultSpecifier,
    ImportNamespaceSpecifier,
    ImportAttribute,
    ExportSpecifier,
    ExportNamespaceSpecifier,
]);

/// Kinds that only some contexts allow, so that a ratio with one of them holds only there.
const CONTEXTUAL: KindSet = IN_MODULES.with(&[
    YieldExpression,
    AwaitExpression,
    ReturnStatement,
    BreakStatement,
    ContinueStatement,
    MetaProperty,
    Super,
    PrivateName,
    RestElement,
    WithStatement,
]);

/// Over so many programs, a ratio must hold.
const ENOUGH: usize = 1000;

fn tally(kind: Kind, settings: &str, count: usize) -> Tally {
    let source_type = if kind.is(IN_MODULES) { "module" } else { "script" };
    let config = format!("sourceType = '{source_type}'\n{settings}");
    Tally::of(&generated(&mut generator(&config), count), source_type)
}

/// Picks the options that a case tries. `ESPALIER_SEED` gives others.
fn seeded() -> fastrand::Rng {
    fastrand::Rng::with_seed(std::env::var("ESPALIER_SEED").map_or(1, |seed| seed.parse().unwrap()))
}

fn assert_no_faults(faults: impl Iterator<Item = String>) {
    let faults: Vec<String> = faults.collect();
    assert!(faults.is_empty(), "\n{}", faults.join("\n"));
}

/// Checks a 3:1 table, written as `setting`, for the options under `kind.key`.
fn ratio_fault(kind: Kind, key: &str, setting: &str, [often, seldom]: [&str; 2]) -> Option<String> {
    let raise = if matches!(kind, Program | Identifier) { "" } else { "weight = 4" };
    let prefix = format!("{kind}.{key}");
    let fault = |count| {
        let tally = tally(kind, &format!("[nodes.{kind}]\n{raise}\n{key} = {setting}"), count);
        let strays: Vec<&str> = tally.seen_under(&prefix).filter(|seen| ![often, seldom].contains(seen)).collect();
        let [often_uses, seldom_uses] = [often, seldom].map(|option| tally.uses(&format!("{prefix}.{option}")) as f32);
        let holds = (2.0..=4.0).contains(&(often_uses / seldom_uses)) && strays.is_empty();
        (!holds).then(|| format!("{prefix} = {setting}: {often_uses} to {seldom_uses}, and also {strays:?}"))
    };
    // Most ratios show in far fewer programs.
    fault(previews()).and_then(|_| fault(ENOUGH.max(previews())))
}

#[test]
fn a_kind_with_no_weight_never_occurs() {
    assert_no_faults(Kind::ALL.iter().filter(|kind| **kind != Program).filter_map(|kind| {
        let tally = tally(*kind, &format!("nodes.{kind}.weight = 0"), previews());
        let statements = tally.seen_under("Program.body").count();
        (tally.uses(kind.name()) > 0 || statements == 0).then(|| format!("{kind}: {} uses", tally.uses(kind.name())))
    }));
}

#[test]
fn a_raised_kind_is_in_nine_programs_of_ten() {
    assert_no_faults(Kind::ALL.iter().filter_map(|kind| {
        let share =
            tally(*kind, &format!("nodes.{kind}.weight = 50"), previews()).programs(kind.name()) * 100 / previews();
        (share < 90).then(|| format!("{kind}: {share}%"))
    }));
}

/// Two kinds that a field can hold anywhere, drawn by a seed.
fn pair(kind: Kind, spec: &FieldSpec, rng: &mut fastrand::Rng) -> Option<[&'static str; 2]> {
    let excluded = match (kind, spec.field) {
        // Which of these fit depends on whether the property is in a pattern.
        (ObjectProperty, Field::Value) => KindSet::of(&[ObjectPattern, ArrayPattern, AssignmentPattern]),
        (ArrayPattern | AssignmentPattern | RestElement, _) => CONTEXTUAL.with(&[MemberExpression]),
        (ImportDeclaration | ExportNamedDeclaration, Field::Specifiers) => KindSet::ALL,
        _ => CONTEXTUAL,
    };
    // The case raises the kind's own weight, which would multiply its row.
    let mut options: Vec<&str> = spec.accepts.minus(excluded).without(&[kind]).iter().map(Kind::name).collect();
    let is_named = matches!(kind, FunctionDeclaration | ClassDeclaration) && spec.field == Field::Id;
    options.extend((spec.allows_none() && !is_named).then_some("none"));
    rng.shuffle(&mut options);
    options.first_chunk().copied()
}

#[test]
fn a_fields_table_is_kept() {
    let mut rng = seeded();
    let fields = Kind::ALL.iter().flat_map(|kind| kind.spec().fields.iter().map(move |spec| (*kind, spec)));
    assert_no_faults(fields.filter_map(|(kind, spec)| {
        let [often, seldom] = pair(kind, spec, &mut rng)?;
        ratio_fault(kind, spec.field.name(), &format!("{{ {often} = 3, {seldom} = 1 }}"), [often, seldom])
    }));
}

#[test]
fn a_table_of_operators_or_kinds_is_kept() {
    let mut rng = seeded();
    let kinds = Kind::ALL.iter().filter(|kind| **kind != Program).filter_map(|kind| Some((*kind, kind.spec().choice?)));
    assert_no_faults(kinds.flat_map(|row| [row; 3]).filter_map(|(kind, choice)| {
        let mut values: Vec<&str> = choice.values.iter().copied().filter(|value| !value.ends_with("using")).collect();
        rng.shuffle(&mut values);
        ratio_fault(
            kind,
            choice.name,
            &format!("{{ '{}' = 3, '{}' = 1 }}", values[0], values[1]),
            [values[0], values[1]],
        )
    }));
}

#[test]
fn a_flags_probability_is_kept() {
    let mut rng = seeded();
    let flags = Kind::ALL.iter().flat_map(|kind| kind.spec().flags.iter().map(move |flag| (*kind, *flag)));
    // The first link of a chain is always optional.
    let cases = flags.map(|(kind, flag)| (kind, flag, flag == Flag::Optional || rng.bool()));
    assert_no_faults(cases.filter_map(|(kind, flag, mostly)| {
        let (setting, options) = if mostly { ("0.75", ["true", "false"]) } else { ("0.25", ["false", "true"]) };
        ratio_fault(kind, flag.name(), setting, options)
    }));
}
