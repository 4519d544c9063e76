//! The defaults, written as a configuration for people to read and to copy from.

use espalier_ast::schema::FieldSpec;
use espalier_ast::{Kind, KindSet};
use serde_json::{Map, Value, json};

use super::keys::{COUNT, NONE, Setting, kinds_named, lengths, settings};
use super::{Config, ConfigError, Execution, ProgramSettings};
use crate::steering::defaults;

impl Config {
    /// The defaults of the kinds that a name, a group or a pattern stands for. Without one, those of every kind, of
    /// `program` and of `execution`.
    pub fn spelled_out(kinds: Option<&str>) -> Result<Self, ConfigError> {
        let named = kinds.map(|name| kinds_named(name, &[])).transpose();
        let named = named.map_err(|reason| ConfigError::new("nodes", reason))?;
        let nodes: Value = named.unwrap_or(KindSet::ALL).iter().map(|kind| (kind.name(), node(kind))).collect();
        let mut document = json!({ "nodes": nodes });
        if named.is_none() {
            let ProgramSettings { size, depth, idiom_share, risk, caught_risk } = ProgramSettings::default();
            let Execution { flags, optional_flags, memory_mb, .. } = Execution::default();
            let [idiom_share, risk, caught_risk] = [idiom_share, risk, caught_risk].map(short);
            document["program"] = json!({ "size": size, "depth": depth, "idiom_share": idiom_share, "risk": risk, "caught_risk": caught_risk });
            document["execution"] =
                json!({ "flags": flags, "optional_flags": optional_flags, "timeout": "auto", "memory_mb": memory_mb });
        }
        Self::parse(&document.to_string())
    }
}

fn node(kind: Kind) -> Value {
    let value = |setting| match setting {
        Setting::Weight => Some(json!(1)),
        Setting::Field(spec) => Some(field(kind, spec)),
        Setting::Flag(flag) => Some(short(defaults::flag(kind, flag))),
        Setting::Choice => Some(
            kind.spec().choice?.values.iter().map(|&value| (value, short(defaults::choice(kind, value)))).collect(),
        ),
        Setting::Pool | Setting::Mutations => None,
    };
    settings(kind).filter_map(|(key, setting)| Some((key, value(setting)?))).collect()
}

fn field(parent: Kind, spec: &FieldSpec) -> Value {
    let weight = |kind| defaults::weight(kind) * defaults::bias(parent, spec.field, kind);
    let mut table: Map<_, _> = spec.accepts.iter().map(|kind| (kind.name().to_owned(), short(weight(kind)))).collect();
    let absence = defaults::absence(parent, spec.field);
    if spec.allows_none() {
        let present: f32 = spec.accepts.iter().map(weight).sum();
        table.insert(NONE.to_owned(), short(present * absence / (1.0 - absence)));
    }
    if spec.is_list() {
        let count = defaults::count(parent, spec.field);
        let least = if absence > 0.0 { 0 } else { count.min }.max(*lengths(spec).start());
        table.insert(COUNT.to_owned(), json!([least, count.max]));
    }
    table.into()
}

/// To three significant digits.
fn short(number: f32) -> Value {
    json!(format!("{number:.2e}").parse::<f64>().expect("a number reads back"))
}
