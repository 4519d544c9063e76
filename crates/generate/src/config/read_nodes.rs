//! Reads a `nodes` table, with its groups and patterns spelt out kind by kind.

use espalier_ast::schema::FieldSpec;
use espalier_ast::spelling::{nearest, quoted, unknown};
use espalier_ast::{Kind, KindSet, SourceType, Tree, string};

use super::entry::{Entry, Read, Row};
use super::keys::{COUNT, NONE, Setting, kinds_named, lengths, parts, settings, specificity};
use super::{Count, FieldSettings, Literal, Nodes};

pub(super) fn read_nodes(entry: &Entry) -> Read<Nodes> {
    let mut tables = Vec::new();
    for (name, table) in entry.entries()? {
        tables.push((name, kinds_named(name, &[]).map_err(|reason| table.error(reason))?, table));
    }
    tables.sort_by_key(|(name, kinds, _)| specificity(name, *kinds));
    let mut nodes = Nodes::new();
    for (_, kinds, table) in tables {
        for (key, entry) in table.entries()? {
            read_setting(&mut nodes, kinds, key, &entry)?;
        }
    }
    Ok(nodes)
}

/// Sets `key` for those of the kinds that have it.
pub(super) fn read_setting(nodes: &mut Nodes, kinds: KindSet, key: &str, entry: &Entry) -> Read<()> {
    let setting_of = |kind| settings(kind).find(|(name, _)| *name == key).map(|(_, setting)| (kind, setting));
    let members: Vec<_> = kinds.iter().filter_map(setting_of).collect();
    if members.is_empty() {
        return Err(entry.error(unknown(
            "field or property",
            key,
            kinds.iter().flat_map(settings).map(|(name, _)| name),
        )));
    }
    for &(kind, setting) in &members {
        let node = nodes.entry(kind).or_default();
        match setting {
            Setting::Weight => node.weight = Some(entry.weight()?),
            Setting::Flag(flag) => drop(node.flags.insert(flag, entry.probability()?)),
            Setting::Pool => node.pool = Some(read_pool(entry, kind)?),
            Setting::Choice => {
                let values = |kind: Kind| {
                    let choice = kind.spec().choice.filter(|choice| choice.name == key);
                    choice.into_iter().flat_map(|choice| choice.values).map(|&value| (value, value))
                };
                overwrite(&mut node.choice, read_words(entry, key, kind, kinds, values)?);
            }
            Setting::Mutations => overwrite(&mut node.mutations, read_words(entry, "part", kind, kinds, parts)?),
            Setting::Field(spec) => {
                let peers: Vec<_> = kinds.iter().filter_map(|kind| kind.field(spec.field)).collect();
                let read = read_field(entry, kind, spec, &peers)?;
                if read != FieldSettings::default() {
                    let field = node.fields.entry(spec.field).or_default();
                    overwrite(&mut field.kinds, read.kinds);
                    overwrite(&mut field.count, read.count);
                }
            }
        }
    }
    Ok(())
}

fn overwrite<T>(setting: &mut Option<T>, newer: Option<T>) {
    *setting = newer.or(setting.take());
}

/// One kind's share of a table that is written for a group. A table that names none of its choices leaves it alone.
fn share<T>(entry: &Entry, kind: Kind, table: Vec<(T, f32)>) -> Read<Option<Vec<(T, f32)>>> {
    if table.is_empty() {
        return Ok(None);
    }
    entry.require_a_choice(kind, table.iter().map(|(_, weight)| *weight)).map(|()| Some(table))
}

/// A table whose names are among the `words` of some kind in the `group`.
fn read_words<T, Words: Iterator<Item = (&'static str, T)>>(
    entry: &Entry,
    what: &str,
    kind: Kind,
    group: KindSet,
    words: impl Fn(Kind) -> Words,
) -> Read<Option<Vec<(T, f32)>>> {
    let valid = || group.iter().flat_map(&words).map(|(word, _)| word);
    let mut table = Vec::new();
    for Row { name, weight, entry } in entry.rows()? {
        if !valid().any(|word| word == name) {
            return Err(entry.error(unknown(what, &name, valid())));
        }
        table.extend(words(kind).find(|(word, _)| *word == name).map(|(_, meaning)| (meaning, weight)));
    }
    share(entry, kind, table)
}

/// `peers` are the fields of this name in all the kinds that the entry is written for.
fn read_field(entry: &Entry, kind: Kind, spec: &FieldSpec, peers: &[&FieldSpec]) -> Read<FieldSettings> {
    let mut count = None;
    let mut rows = Vec::new();
    if entry.value.get(COUNT).is_some() {
        for (name, entry) in entry.entries()? {
            match name {
                COUNT if spec.is_list() => count = Some(read_count(&entry, spec)?),
                COUNT if peers.iter().any(|peer| peer.is_list()) => {}
                COUNT => return Err(entry.error(format!("`{}` is not a list, so it has no count", spec.field))),
                _ => rows.push(entry.weighted_row(name)?),
            }
        }
    } else {
        rows = entry.rows()?;
    }
    Ok(FieldSettings { kinds: share(entry, kind, read_kinds(rows, spec, peers)?)?, count })
}

fn read_kinds(rows: Vec<Row>, spec: &FieldSpec, peers: &[&FieldSpec]) -> Read<Vec<(Option<Kind>, f32)>> {
    let accepted = peers.iter().fold(KindSet::EMPTY, |kinds, peer| kinds.union(peer.accepts));
    let (mut named, mut absence) = (Vec::new(), None);
    for Row { name, weight, entry } in rows {
        if name == NONE {
            if !peers.iter().any(|peer| peer.allows_none()) {
                let advice = if spec.is_list() { "has no holes; `count = 0` empties it" } else { "is required" };
                return Err(entry.error(format!("`{NONE}` cannot stand in `{}`, which {advice}", spec.field)));
            }
            absence = spec.allows_none().then_some((None, weight));
            continue;
        }
        let kinds = kinds_named(&name, &[NONE, COUNT]).map_err(|reason| entry.error(reason))?;
        if kinds.intersection(accepted).is_empty() {
            let nearest = nearest(&name, accepted.iter().map(Kind::name)).unwrap_or_default();
            let (name, field) = (quoted(&name), spec.field);
            return Err(entry.error(format!("{name} cannot stand in `{field}`; the nearest that can is `{nearest}`")));
        }
        named.push((specificity(&name, kinds), kinds, weight));
    }
    let weight_of = |kind| {
        let naming = named.iter().filter(|(_, kinds, _)| kinds.contains(kind));
        naming.max_by_key(|(specificity, ..)| specificity).map(|&(.., weight)| (Some(kind), weight))
    };
    Ok(spec.accepts.iter().filter_map(weight_of).chain(absence).collect())
}

fn read_count(entry: &Entry, spec: &FieldSpec) -> Read<Count> {
    let length = |entry: Entry| entry.integer(lengths(spec));
    let ends = if entry.value.is_array() { entry.list(length)? } else { vec![length(entry.clone())?; 2] };
    match ends[..] {
        [min, max] if min <= max => Ok(Count { min, max }),
        _ => Err(entry.expected("a length or `[least, most]`")),
    }
}

fn read_pool(entry: &Entry, kind: Kind) -> Read<Vec<(Literal, f32)>> {
    let rows = entry.rows()?;
    entry.require_a_choice(kind, rows.iter().map(|row| row.weight))?;
    let read = |Row { name, weight, entry }| match literal(kind, &name) {
        Ok(literal) => Ok((literal, weight)),
        Err(reason) => Err(entry.error(format!("{} is no {kind}: {reason}", quoted(&name)))),
    };
    rows.into_iter().map(read).collect()
}

/// A pool's value goes through the parser, so that printing it cannot give anything but that one literal.
fn literal(kind: Kind, text: &str) -> Result<Literal, String> {
    let source = match kind {
        Kind::StringLiteral => return Ok(Literal::Text(string::escape(text), None)),
        Kind::NumericLiteral | Kind::BigIntLiteral if text.starts_with('-') => {
            return Err("a sign is a UnaryExpression".to_owned());
        }
        Kind::NumericLiteral if text == "Infinity" => return Ok(Literal::Number(f64::INFINITY)),
        Kind::BigIntLiteral if !text.ends_with('n') => format!("{text}n"),
        Kind::RegExpLiteral if !text.starts_with('/') => format!("/{text}/"),
        Kind::DirectiveLiteral if text.contains('"') => format!("'{text}'"),
        Kind::DirectiveLiteral => format!("\"{text}\""),
        _ => text.to_owned(),
    };
    let tree = espalier_ast::parse(&source, Some(SourceType::Script)).map_err(|error| error.message)?;
    let mut nodes = Vec::new();
    tree.walk(Tree::ROOT, &mut |_, id| nodes.push(id));
    match nodes[..] {
        [_, id] if tree.kind(id) == kind && kind == Kind::NumericLiteral => Ok(Literal::Number(tree.number(id))),
        [_, id] if tree.kind(id) == kind => Ok(Literal::Text(tree.text(id).into(), tree.texts(id).1.map(Into::into))),
        _ => Err("it reads as something else".to_owned()),
    }
}
