//! A tool's arguments: their schema in as few tokens as will do, and reading them as small models write them.

use espalier_ast::spelling::{quoted, unknown};
use schemars::generate::SchemaSettings;
use schemars::transform::RecursiveTransform;
use schemars::{JsonSchema, Schema};
use serde_json::{Map, Value};

pub type Object = Map<String, Value>;

/// Everything else that a derived schema says costs tokens in every prompt, and helps no model.
const KEYWORDS: [&str; 6] = ["type", "properties", "required", "items", "enum", "description"];

/// The schema of a flat struct.
pub fn schema_of<T: JsonSchema>() -> Object {
    let settings = SchemaSettings::draft2020_12().with(|settings| settings.inline_subschemas = true);
    let mut schema = settings.with_transform(RecursiveTransform(trim)).into_generator().into_root_schema_for::<T>();
    let mut schema = std::mem::take(schema.ensure_object());
    schema.entry("properties").or_insert_with(|| Object::new().into());
    schema
}

fn trim(schema: &mut Schema) {
    let Some(schema) = schema.as_object_mut() else { return };
    schema.retain(|keyword, _| KEYWORDS.contains(&keyword.as_str()));
    // An optional argument is one that may be left out, so `null` needs no mention.
    if let Some(Value::Array(types)) = schema.get("type") {
        schema["type"] = types[0].clone();
    }
    if let Some(Value::Array(words)) = schema.get_mut("enum") {
        words.retain(Value::is_string);
    }
}

/// Makes the arguments fit the schema where their meaning is plain, and otherwise says what is wrong.
pub fn conform(arguments: Object, schema: &Object) -> Result<Object, String> {
    let mut conformed = Object::new();
    for (name, value) in arguments {
        let Some(property) = properties(schema).get(&name) else {
            return Err(unknown("argument", &name, properties(schema).keys().map(String::as_str)));
        };
        // Some models fill in every argument.
        if !value.is_null() && (value != "" || required(schema).any(|required| required == name)) {
            let value = coerce(value, property).ok_or_else(|| format!("`{name}` must be {}", expected(property)))?;
            conformed.insert(name, value);
        }
    }
    match required(schema).find(|name| !conformed.contains_key(*name)) {
        Some(name) => Err(format!("{} is missing", quoted(name))),
        None => Ok(conformed),
    }
}

/// The arguments' names, with `?` after the optional ones.
pub fn signature(schema: &Object) -> String {
    let optional = properties(schema).keys().filter(|name| required(schema).all(|required| required != *name));
    required(schema).map(String::from).chain(optional.map(|name| format!("{name}?"))).collect::<Vec<_>>().join(", ")
}

fn properties(schema: &Object) -> &Object {
    schema["properties"].as_object().expect("a struct's schema has properties")
}

fn required(schema: &Object) -> impl Iterator<Item = &str> {
    schema.get("required").and_then(Value::as_array).into_iter().flatten().filter_map(Value::as_str)
}

fn coerce(value: Value, property: &Value) -> Option<Value> {
    if let Some(words) = property["enum"].as_array() {
        let word = Value::from(value.as_str()?.to_lowercase());
        return words.contains(&word).then_some(word);
    }
    match (property["type"].as_str()?, value) {
        ("string", Value::String(text)) => Some(text.into()),
        ("string", Value::Number(number)) => Some(number.to_string().into()),
        ("integer", Value::Number(number)) => Some(u32::try_from(number.as_u64()?).ok()?.into()),
        ("integer", Value::String(text)) => Some(text.parse::<u32>().ok()?.into()),
        ("array", Value::Array(items)) => items.into_iter().map(|item| coerce(item, &property["items"])).collect(),
        ("array", Value::String(text)) if text.starts_with('[') => coerce(serde_json::from_str(&text).ok()?, property),
        ("array", item) => coerce(vec![item].into(), property),
        _ => None,
    }
}

fn expected(property: &Value) -> String {
    match (property.get("enum"), property["type"].as_str()) {
        (Some(words), _) => format!("one of {words}"),
        (_, Some("integer")) => format!("a whole number from 0 to {}", u32::MAX),
        (_, Some("array")) => "a list of strings".into(),
        _ => "a string".into(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn slips_are_mended_and_mistakes_named() {
        let schema = json!({"required": ["id"], "properties": {
            "id": {"type": "string"},
            "page": {"type": "integer"},
            "tags": {"type": "array", "items": {"type": "string"}},
            "priority": {"type": "string", "enum": ["low", "high"]},
        }});
        let cases = [
            (json!({"id": 12, "page": "2"}), Ok(json!({"id": "12", "page": 2}))),
            (json!({"id": "", "page": "", "tags": null}), Ok(json!({"id": ""}))),
            (json!({"id": "a", "tags": "b"}), Ok(json!({"id": "a", "tags": ["b"]}))),
            (json!({"id": "a", "tags": "[\"b\", 1]"}), Ok(json!({"id": "a", "tags": ["b", "1"]}))),
            (json!({"id": "a", "priority": "High"}), Ok(json!({"id": "a", "priority": "high"}))),
            (json!({}), Err("`id` is missing")),
            (json!({"id": {}}), Err("`id` must be a string")),
            (json!({"id": "a", "tag": "b"}), Err("unknown argument `tag`; the nearest is `tags`")),
            (json!({"id": "a", "page": -1}), Err("`page` must be a whole number from 0 to 4294967295")),
            (json!({"id": "a", "priority": "top"}), Err(r#"`priority` must be one of ["low","high"]"#)),
        ];
        for (arguments, expected) in cases {
            let conformed = conform(arguments.as_object().unwrap().clone(), schema.as_object().unwrap());
            assert_eq!(conformed.map(Value::Object), expected.map_err(String::from));
        }
    }
}
