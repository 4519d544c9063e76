//! Which kinds a configuration leaves possible, and why the others are not.

use std::collections::BTreeMap;

use espalier_ast::schema::groups::{FUNCTION, IMPORT_OR_EXPORT, LOOP};
use espalier_ast::schema::{Arity, FieldSpec};
use espalier_ast::{Field, Flag, Kind, KindSet};

use super::Tables;
use crate::config::{Config, ConfigError, NodeSettings, Nodes};

/// Each kind that no program can contain, with the reason.
pub fn impossible_kinds(tables: &Tables) -> BTreeMap<Kind, String> {
    let finishable = finishable(tables);
    let reachable = reachable(tables, finishable);
    let reason = |kind| {
        why_not(tables, kind, finishable, KindSet::EMPTY).unwrap_or_else(|| why_unreachable(tables, kind, reachable))
    };
    KindSet::ALL.minus(reachable).iter().map(|kind| (kind, reason(kind))).collect()
}

/// Refuses settings that leave no program, or that ask for something and also rule it out.
///
/// `tables` are for an engine that knows all syntax: what a real one lacks is only switched off.
pub fn check_feasibility(config: &Config, prefix: &str, settings: &Nodes, tables: &Tables) -> Result<(), ConfigError> {
    let (finishable, is_whole_program) = (finishable(tables), prefix.is_empty());
    let unfinishable = |kind| why_not(tables, kind, finishable, KindSet::EMPTY);
    if is_whole_program && let Some(reason) = unfinishable(Kind::Program) {
        return Err(ConfigError::new("nodes", format!("no program is possible: {reason}")));
    }
    // With rules, a kind that has no place elsewhere may have one where they match.
    let impossible =
        if is_whole_program && config.rules.is_empty() { impossible_kinds(tables) } else { BTreeMap::new() };
    for (kind, settings) in settings {
        for (key, asked) in asks(*kind, settings) {
            let place = format!("{prefix}nodes.{kind}.{key}");
            let reason = unfinishable(asked).or_else(|| impossible.get(&asked).cloned().filter(|_| asked == *kind));
            // What a group or a pattern asks of its members holds for those that are possible.
            if let Some(reason) = reason.filter(|_| config.names(&place)) {
                return Err(ConfigError::new(place, format!("this asks for {asked}, but {reason}")));
            }
        }
        let is_wanted = settings.weight != Some(0.0);
        for spec in kind.spec().fields.iter().filter(|spec| is_wanted && settings.fields.contains_key(&spec.field)) {
            let place = format!("{prefix}nodes.{kind}.{}", spec.field);
            if let Some(reason) =
                why_unfilled(tables, *kind, spec, finishable, KindSet::EMPTY).filter(|_| config.names(&place))
            {
                return Err(ConfigError::new(place, reason));
            }
        }
    }
    Ok(())
}

/// The keys below a kind that ask for some kind to occur.
fn asks(kind: Kind, settings: &NodeSettings) -> impl Iterator<Item = (String, Kind)> {
    let raised = settings.weight.filter(|weight| *weight > 1.0).map(|_| ("weight".to_owned(), kind));
    let listed = settings.fields.iter().flat_map(|(field, settings)| {
        let rows = settings.kinds.iter().flatten().filter(|(_, weight)| *weight > 0.0);
        rows.filter_map(move |(child, _)| child.map(|child| (format!("{field}.{child}"), child)))
    });
    raised.into_iter().chain(listed)
}

fn is_required(tables: &Tables, kind: Kind, spec: &FieldSpec) -> bool {
    let table = tables.node(kind).field(spec.field);
    match spec.arity {
        Arity::One => true,
        Arity::Optional => table.absence == 0.0,
        Arity::List { min } => {
            min > 0 || table.count.min > 0 && (table.exact_count || kind == Kind::Program && spec.field == Field::Body)
        }
        Arity::Sparse => table.absence == 0.0 && table.exact_count && table.count.min > 0,
    }
}

/// The kinds whose required fields can all be filled, without end.
fn finishable(tables: &Tables) -> KindSet {
    fixed_point(KindSet::EMPTY, |known| {
        let is_filled = |kind: Kind, spec: &FieldSpec| {
            !is_required(tables, kind, spec)
                || !tables.node(kind).field(spec.field).allowed.intersection(known).is_empty()
        };
        let is_finishable =
            |kind: &Kind| !is_zero(tables, *kind) && kind.spec().fields.iter().all(|spec| is_filled(*kind, spec));
        Kind::ALL.iter().copied().filter(is_finishable).collect()
    })
}

fn reachable(tables: &Tables, finishable: KindSet) -> KindSet {
    fixed_point(KindSet::of(&[Kind::Program]), |known| {
        let fields = known
            .iter()
            .flat_map(|kind| kind.spec().fields.iter().map(move |spec| tables.node(kind).field(spec.field)));
        let offered = fields.filter(|table| table.count.max > 0).fold(known, |all, table| all.union(table.allowed));
        offered
            .intersection(finishable)
            .iter()
            .filter(|kind| missing_context(tables, *kind, known).is_none())
            .collect::<KindSet>()
            .union(known)
    })
}

fn fixed_point(start: KindSet, step: impl Fn(KindSet) -> KindSet) -> KindSet {
    std::iter::successors(Some(start), |known| Some(step(*known)).filter(|next| next != known)).last().unwrap_or(start)
}

fn is_zero(tables: &Tables, kind: Kind) -> bool {
    tables.settings.get(&kind).is_some_and(|settings| settings.weight == Some(0.0))
}

/// What a kind needs around it, where none of the `known` kinds gives that.
fn missing_context(tables: &Tables, kind: Kind, known: KindSet) -> Option<&'static str> {
    let has = |group: KindSet| !known.intersection(group).is_empty();
    let has_flagged =
        |flag| known.intersection(FUNCTION).iter().any(|kind| tables.node(kind).flags[flag as usize] > 0.0);
    let is_module = tables.node(Kind::Program).allows_choice("module");
    match kind {
        Kind::YieldExpression if !has_flagged(Flag::Generator) => Some("a function that may be a `generator`"),
        Kind::AwaitExpression if !has_flagged(Flag::Async) && !is_module => Some("a function that may be `async`"),
        Kind::ReturnStatement if !has(FUNCTION) => Some("a function"),
        Kind::ContinueStatement if !has(LOOP) => Some("a loop"),
        Kind::WithStatement if !tables.node(Kind::Program).allows_choice("script") => {
            Some("sloppy code, which `sourceType = \"module\"` rules out")
        }
        _ if kind.is(IMPORT_OR_EXPORT) && !is_module => Some("`sourceType = \"module\"`"),
        _ => None,
    }
}

/// `asking` are the kinds that this one is needed for.
fn why_not(tables: &Tables, kind: Kind, finishable: KindSet, asking: KindSet) -> Option<String> {
    if finishable.contains(kind) {
        return None;
    }
    if is_zero(tables, kind) {
        return Some(format!("nodes.{kind}.weight is 0"));
    }
    kind.spec().fields.iter().find_map(|spec| why_unfilled(tables, kind, spec, finishable, asking.with(&[kind])))
}

fn why_unfilled(tables: &Tables, kind: Kind, spec: &FieldSpec, finishable: KindSet, asking: KindSet) -> Option<String> {
    let (field, table) = (spec.field, tables.node(kind).field(spec.field));
    if !is_required(tables, kind, spec) || !table.allowed.intersection(finishable).is_empty() {
        return None;
    }
    let listed = listed_kinds(tables, kind, field).unwrap_or(spec.accepts);
    let names: Vec<&str> = listed.iter().take(4).map(Kind::name).collect();
    let more = if listed.iter().count() > names.len() { " or the like" } else { "" };
    let cause = listed.minus(asking).iter().find_map(|child| why_not(tables, child, finishable, asking));
    let cause = cause.unwrap_or_else(|| {
        if table.allowed.is_empty() { "the engine lacks that" } else { "that would never end" }.to_owned()
    });
    Some(format!("nodes.{kind}.{field} needs {}{more}, and {cause}", names.join(" or ")))
}

fn listed_kinds(tables: &Tables, kind: Kind, field: Field) -> Option<KindSet> {
    let rows = tables.settings.get(&kind)?.fields.get(&field)?.kinds.as_ref()?;
    Some(rows.iter().filter(|(_, weight)| *weight > 0.0).filter_map(|(child, _)| *child).collect())
}

fn why_unreachable(tables: &Tables, kind: Kind, reachable: KindSet) -> String {
    if let Some(context) = missing_context(tables, kind, reachable) {
        return format!("it needs {context}");
    }
    let fields = Kind::ALL.iter().flat_map(|parent| parent.spec().fields.iter().map(move |spec| (*parent, spec)));
    let mut homes = fields.filter(|(_, spec)| spec.accepts.contains(kind));
    match homes.clone().find(|(parent, _)| reachable.contains(*parent)).or_else(|| homes.next()) {
        Some((parent, _)) if !reachable.contains(parent) => {
            match why_not(tables, parent, finishable(tables), KindSet::EMPTY) {
                Some(reason) => format!("it needs {parent}, and {reason}"),
                None => format!("it needs {parent}, which cannot occur"),
            }
        }
        Some((parent, spec))
            if tables.settings.get(&parent).is_some_and(|settings| settings.fields.contains_key(&spec.field)) =>
        {
            format!("nodes.{parent}.{} leaves it out", spec.field)
        }
        _ => "the engine lacks it".to_owned(),
    }
}
