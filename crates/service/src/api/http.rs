//! A request as an HTTP call, and back. Neither direction has code for any one operation.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Map, Value};

use super::route::placeholder;
use super::{Method, Operation, Problem, Route};

/// What stands before every route's path.
pub const BASE: &str = "/api/v1";

const ESCAPED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

#[derive(Debug, PartialEq)]
pub struct Call {
    pub method: Method,
    /// The path and the query, from [`BASE`] on and with it.
    pub target: String,
    /// JSON.
    pub body: Option<String>,
}

impl Call {
    pub fn of<O: Operation>(request: &O) -> Self {
        let (route, mut fields) = (Route::of::<O>(), fields_of(request));
        let mut fill = |segment: &str| match placeholder(segment) {
            Some(name) => escape(&fields.remove(name).expect("a path names the request's fields")),
            None => segment.to_owned(),
        };
        let path = BASE.to_owned() + &route.path.split('/').map(&mut fill).collect::<Vec<_>>().join("/");
        if route.method.has_body() {
            return Self { method: route.method, target: path, body: Some(Value::Object(fields).to_string()) };
        }
        let pairs = fields.iter().flat_map(|(name, value)| {
            let values = value.as_array().map_or(std::slice::from_ref(value), Vec::as_slice);
            values.iter().filter(|value| !value.is_null()).map(move |value| format!("{name}={}", escape(value)))
        });
        let query = pairs.collect::<Vec<_>>().join("&");
        let target = if query.is_empty() { path } else { format!("{path}?{query}") };
        Self { method: route.method, target, body: None }
    }
}

impl Route {
    /// The request's fields, from the decoded parameters of a call's path and query, and from its body.
    pub fn read(&self, parameters: Vec<(String, String)>, body: &[u8]) -> Result<Map<String, Value>, Problem> {
        let mut fields = match body {
            [] => Map::new(),
            _ => serde_json::from_slice(body.strip_prefix("\u{feff}".as_bytes()).unwrap_or(body)).map_err(|error| {
                Problem::new(400, format!("the body is not a JSON object that can be read: {error}"))
            })?,
        };
        for (name, text) in parameters {
            let types = self.fields.get(&name).map_or(&Value::Null, |schema| &schema["type"]);
            let admits = |kind: &str| types == kind || types.as_array().is_some_and(|all| all.contains(&kind.into()));
            let value = match serde_json::from_str(&text) {
                Ok(value @ Value::Number(_)) if admits("integer") || admits("number") => value,
                Ok(value @ Value::Bool(_)) if admits("boolean") => value,
                _ => Value::String(text),
            };
            match fields.get_mut(&name) {
                Some(Value::Array(items)) if admits("array") => items.push(value),
                Some(_) => return Err(Problem::new(400, format!("`{name}` is given twice"))),
                None => _ = fields.insert(name, if admits("array") { vec![value].into() } else { value }),
            }
        }
        Ok(fields)
    }
}

pub(super) fn fields_of(request: &impl Operation) -> Map<String, Value> {
    serde_json::to_value(request).and_then(serde_json::from_value).expect("a request is a struct with named fields")
}

fn escape(value: &Value) -> String {
    let text = value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    utf8_percent_encode(&text, ESCAPED).to_string()
}
