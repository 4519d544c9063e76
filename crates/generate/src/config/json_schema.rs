//! The JSON Schema of a configuration, by which editors complete and check it.
//!
//! It admits everything that [`Config::parse`] does. Only the latter knows what a pattern matches, or whether a
//! selector or a literal is well formed.

use std::borrow::Cow;
use std::ops::RangeInclusive;

use espalier_ast::schema::{FieldSpec, groups};
use espalier_ast::{Kind, KindSet};
use schemars::{JsonSchema, Schema, SchemaGenerator};
use serde_json::{Map, Value, json};

use super::entry::MAX_WEIGHT;
use super::keys::{COUNT, NONE, Setting, lengths, parts, settings};
use super::read::{DEPTHS, MEMORIES_MB, SIZES};
use super::triage::SIGNATURE_DEPTHS;
use super::{Config, Execution, Lock, Plan, ProgramSettings};
use crate::mutate::Mutator;
use crate::text::{NumberKind, RegExpPart, TextKind};
use crate::wasm::WasmPart;
use crate::weights::Choice;

/// Any name with a `*` in it.
const PATTERN: &str = r"\*";

impl Config {
    /// The schema, in draft 7.
    pub fn json_schema() -> Value {
        let mut definitions = Map::new();
        let nodes = nodes(&mut definitions);
        definitions.extend(basics(nodes));
        let mut schema = record("Whatever is left out keeps its default.", sections());
        schema["$schema"] = json!("http://json-schema.org/draft-07/schema#");
        schema["title"] = json!("Espalier configuration");
        schema["definitions"] = definitions.into();
        schema
    }
}

impl JsonSchema for Config {
    fn schema_name() -> Cow<'static, str> {
        "Config".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        compact(record("A configuration. Whatever is left out keeps its default.", sections()))
    }
}

impl JsonSchema for Plan {
    fn schema_name() -> Cow<'static, str> {
        "Plan".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        let locks: Vec<_> = Lock::ALL.iter().map(|lock| lock.name()).collect();
        let keys = json!({
            "at": text("A path, such as `body[1].test`."),
            "match": text("A selector, in the place of a path."),
            "lock": { "type": "string", "enum": locks },
            "weight": reference("weight"),
            "nodes": reference("nodes"),
            "mutators": described("The whole list of mutators for the place.", pool()),
        });
        let rules = json!({ "type": "array", "items": record("What holds at one place, and below it.", keys) });
        let targets = json!({ "type": "array", "items": text("A region of the engine that variants should reach.") });
        compact(record("How variants of one sample are made.", json!({ "rule": rules, "targets": targets })))
    }
}

fn basics(nodes: Value) -> Map<String, Value> {
    Map::from_iter([
        ("nodes".to_owned(), nodes),
        ("weight".to_owned(), json!({ "type": "number", "minimum": 0, "maximum": MAX_WEIGHT })),
        ("probability".to_owned(), json!({ "type": ["number", "boolean"], "minimum": 0, "maximum": 1 })),
    ])
}

/// A schema that can stand inside another: it has no references, and does not list each node kind's keys.
fn compact(mut schema: Value) -> Schema {
    fn inline(value: &mut Value, definitions: &Map<String, Value>) {
        if let Some((_, definition)) = definitions.iter().find(|(name, _)| *value == reference(name)) {
            *value = definition.clone();
        }
        match value {
            Value::Object(object) => object.values_mut().for_each(|value| inline(value, definitions)),
            Value::Array(items) => items.iter_mut().for_each(|value| inline(value, definitions)),
            _ => {}
        }
    }
    let list = json!({ "type": "array", "items": { "type": ["string", "number"] } });
    let table = json!({ "type": "object", "additionalProperties": { "anyOf": [{ "type": "number" }, list] } });
    let setting = json!({ "anyOf": [{ "type": ["boolean", "number", "string"] }, list, table] });
    inline(&mut schema, &basics(map("Settings by node kind, group or pattern.", map("By key.", setting))));
    schema.try_into().expect("a record is an object")
}

fn sections() -> Value {
    let (program, execution) = (ProgramSettings::default(), Execution::default());
    let selector = text("A selector, such as `ClassProperty > .value`.");
    let mut rule =
        record("The deepest rule that matches wins.", json!({ "match": selector, "nodes": reference("nodes") }));
    rule["required"] = json!(["match"]);
    let source_types = Kind::Program.spec().choice.into_iter().flat_map(|choice| choice.values).copied();
    json!({
        "name": text("What this configuration is called as a preset."),
        "description": text("What it aims at."),
        "author": text("Who wrote it."),
        "sourceType": described("Whether programs are scripts or modules.", table(source_types)),
        "nodes": reference("nodes"),
        "rule": described("Settings for the subtrees that a selector matches.", json!({ "type": "array", "items": rule })),
        "program": record("The size and temper of programs.", json!({
            "size": integer(&format!("The nodes past which a program stops growing. Default: {}.", program.size), SIZES),
            "depth": integer(&format!("How deep generated code nests. Default: {}.", program.depth), DEPTHS),
            "idiom_share": probability("The share of statements that come from idioms."),
            "risk": probability("How often an operand is chosen to fail where nothing catches the exception."),
            "caught_risk": probability("How often an operand is chosen to fail inside `try` and async functions."),
        })),
        "mutators": factors::<Mutator>("Factors on how often each mutator is picked."),
        "strings": factors::<TextKind>("Factors on the kinds of strings."),
        "numbers": factors::<NumberKind>("Factors on the kinds of numbers."),
        "regexp": factors::<RegExpPart>("Factors on the pieces of regular expressions."),
        "wasm": factors::<WasmPart>("Factors on what WebAssembly modules use. `idioms.wasm/*` says how many there are."),
        "idioms": map("Factors on idioms, by names such as `buffers/*`.", reference("weight")),
        "builtins": map("Factors on built-ins, by names such as `Array.prototype.*`.", reference("weight")),
        "idiom_files": map("Your own idioms: each file's source, by its name.", json!({ "type": "string" })),
        "execution": record("How engines are run.", json!({
            "flags": described("Given to every engine.", json!({ "type": "array", "items": { "type": "string" } })),
            "optional_flags": map("Each is drawn with its probability when an engine starts.", reference("probability")),
            "timeout": text("`auto`, or a duration such as `250ms`."),
            "memory_mb": integer(&format!("An engine's memory in MiB. Default: {}.", execution.memory_mb), MEMORIES_MB),
        })),
        "triage": record("What makes two findings the same, and which are of no interest.", json!({
            "depth": integer("How many frames of the stack a signature has.", SIGNATURE_DEPTHS),
            "ignore_frames": described("Functions that signatures pass over.", json!({ "type": "array", "items": { "type": "string" } })),
            "ignore": described("Signatures that are only counted.", json!({ "type": "array", "items": { "type": "string" } })),
        })),
    })
}

fn nodes(definitions: &mut Map<String, Value>) -> Value {
    let mut names = Map::new();
    for (name, kinds) in groups::names() {
        let members: Vec<_> = kinds.iter().map(Kind::name).collect();
        names.insert(name.to_owned(), node(&format!("Settings for {}.", members.join(", ")), kinds, definitions));
    }
    let mut schema = record("Settings by node kind, by group, or by a pattern such as `*Expression`.", names.into());
    // A pattern may stand for any few of the kinds, so only its keys are known.
    let keys = KindSet::ALL.iter().flat_map(settings).map(|(key, _)| (key.to_owned(), json!({})));
    schema["patternProperties"] = json!({ PATTERN: record("Settings for the kinds that match.", keys.collect()) });
    schema
}

fn node(description: &str, kinds: KindSet, definitions: &mut Map<String, Value>) -> Value {
    let mut keys = Map::new();
    for (key, setting) in kinds.iter().flat_map(settings) {
        if keys.contains_key(key) {
            continue;
        }
        let schema = match setting {
            Setting::Weight => described("A factor on the default weight. 0 is never.", reference("weight")),
            Setting::Flag(_) => probability(&format!("The probability that `{key}` is true.")),
            Setting::Pool => described("The whole pool of values, as a list or with weights.", pool()),
            Setting::Choice => {
                let choices = kinds.iter().filter_map(|kind| kind.spec().choice).filter(|choice| choice.name == key);
                let values = choices.flat_map(|choice| choice.values).copied();
                described(&format!("The whole list of choices for `{key}`, with weights."), table(values))
            }
            Setting::Mutations => {
                let names = kinds.iter().flat_map(parts).map(|(name, _)| name);
                described("The parts of an existing node that may change, with weights.", table(names))
            }
            Setting::Field(spec) => {
                let peers: Vec<_> = kinds.iter().filter_map(|kind| kind.field(spec.field)).collect();
                let description = format!("The whole list of kinds for `{key}`, with weights.");
                described(&description, shared(field(&peers), definitions))
            }
        };
        keys.insert(key.to_owned(), schema);
    }
    record(description, keys.into())
}

fn field(peers: &[&FieldSpec]) -> Value {
    let accepted = |kinds: KindSet| peers.iter().any(|peer| !peer.accepts.intersection(kinds).is_empty());
    let names = groups::names().filter(|(_, kinds)| accepted(*kinds)).map(|(name, _)| name);
    let mut schema = table(names.chain(peers.iter().any(|peer| peer.allows_none()).then_some(NONE)));
    let name = json!({ "anyOf": [schema["items"].take(), { "type": "string", "pattern": PATTERN }] });
    (schema["then"], schema["items"]) = (name.clone(), name);
    schema["patternProperties"] = json!({ PATTERN: reference("weight") });
    let lists = peers.iter().filter(|peer| peer.is_list());
    if let Some(range) = lists.map(|peer| lengths(peer)).max_by_key(|range| *range.start()) {
        let length = integer("A length.", range);
        let ends = json!({ "type": "array", "items": length, "minItems": 2, "maxItems": 2 });
        schema["properties"][COUNT] = described("A length, or `[least, most]`.", json!({ "anyOf": [length, ends] }));
    }
    schema
}

/// A reference to a definition, of which many fields have the same.
fn shared(schema: Value, definitions: &mut Map<String, Value>) -> Value {
    let known = definitions.iter().find(|(_, known)| **known == schema).map(|(name, _)| name.clone());
    let name = known.unwrap_or_else(|| format!("field{}", definitions.len()));
    definitions.insert(name.clone(), schema);
    reference(&name)
}

/// One name, a list of names, or a table of names with weights.
fn table<'a>(names: impl Iterator<Item = &'a str>) -> Value {
    let mut weights: Map<_, _> = names.map(|name| (name.to_owned(), reference("weight"))).collect();
    let name = json!({ "enum": weights.keys().collect::<Vec<_>>() });
    // A validator written in JavaScript finds a `constructor` property in every object, but not among its keys.
    let by_pattern: Map<_, _> =
        weights.remove("constructor").map(|weight| ("^constructor$".into(), weight)).into_iter().collect();
    json!({
        "type": ["object", "array", "string"],
        "properties": weights, "patternProperties": by_pattern, "additionalProperties": false, "minProperties": 1,
        "items": name, "minItems": 1,
        "if": { "type": "string" }, "then": name,
    })
}

fn pool() -> Value {
    json!({
        "type": ["object", "array", "string", "number"],
        "additionalProperties": reference("weight"), "minProperties": 1,
        "items": { "type": ["string", "number"] }, "minItems": 1,
    })
}

fn factors<C: Choice>(description: &str) -> Value {
    let factor = |default| described(&format!("A factor on the default weight of {default}."), reference("weight"));
    let names = C::DEFAULTS.iter().map(|&(_, name, default)| (name.to_owned(), factor(default)));
    let mut schema = record(description, names.collect());
    schema["patternProperties"] = json!({ PATTERN: reference("weight") });
    schema
}

fn record(description: &str, properties: Value) -> Value {
    described(description, json!({ "type": "object", "properties": properties, "additionalProperties": false }))
}

fn map(description: &str, values: Value) -> Value {
    described(description, json!({ "type": "object", "additionalProperties": values }))
}

fn integer(description: &str, range: RangeInclusive<usize>) -> Value {
    described(description, json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() }))
}

fn probability(description: &str) -> Value {
    described(description, reference("probability"))
}

fn text(description: &str) -> Value {
    described(description, json!({ "type": "string" }))
}

fn reference(name: &str) -> Value {
    json!({ "$ref": format!("#/definitions/{name}") })
}

fn described(description: &str, schema: Value) -> Value {
    // Draft 7 ignores whatever stands beside a reference.
    let mut schema = if schema.get("$ref").is_some() { json!({ "allOf": [schema] }) } else { schema };
    schema["description"] = description.into();
    schema
}
