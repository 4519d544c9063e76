//! The OpenAPI document, from the table of operations and their types.

use espalier_service::api::http::BASE;
use espalier_service::api::{Problem, Route, routes};
use schemars::SchemaGenerator;
use schemars::generate::SchemaSettings;
use serde_json::{Map, Value, json};

use crate::events::STREAMS;
use crate::metrics;

pub const PATH: &str = "/api/v1/openapi.json";
/// Says of an operation what a key needs for it.
const CAPABILITY: &str = "x-capability";

type Object = Map<String, Value>;

pub fn openapi() -> Value {
    let settings = SchemaSettings::draft2020_12().with(|it| it.definitions_path = "/components/schemas".into());
    let mut document = Document {
        paths: json!({}),
        requests: settings.clone().for_deserialize().into_generator(),
        results: settings.for_serialize().into_generator(),
    };
    for route in routes() {
        let operation = document.operation(route);
        document.add(&format!("{BASE}{}", route.path), route.method.name(), operation);
    }
    let text = json!({ "type": "string" });
    for stream in &STREAMS {
        let mut operation = document.operation((stream.operation)());
        operation.extend(plain(stream.id, stream.summary, "text/event-stream", text.clone()));
        document.add(&format!("{BASE}{}", stream.path), "GET", operation);
    }
    let mut scrape = plain("get_metrics", "Shows the campaigns' figures to Prometheus.", metrics::MEDIA_TYPE, text);
    scrape.insert(CAPABILITY.into(), json!(metrics::NEEDS));
    document.add(metrics::PATH, "GET", scrape);
    let itself = plain("get_openapi", "Shows this document.", "application/json", json!({ "type": "object" }));
    document.add(PATH, "GET", itself);
    document.finish()
}

struct Document {
    paths: Value,
    /// A field with a default may be left out of a request, and is always in a result. So each has its own schemas.
    requests: SchemaGenerator,
    results: SchemaGenerator,
}

impl Document {
    fn add(&mut self, path: &str, method: &str, operation: Object) {
        self.paths[path][method.to_lowercase()] = operation.into();
    }

    fn operation(&mut self, route: &Route) -> Object {
        let mut request = (route.request_schema)(&mut self.requests).to_value();
        let result = (route.output_schema)(&mut self.results).to_value();
        let text = remove(&mut request, "description");
        let text = text.as_str().expect("each request has a doc comment");
        let (summary, more) = text.split_once("\n\n").unwrap_or((text, ""));
        let mut operation = plain(&route.id, &summary.replace('\n', " "), "application/json", result);
        if !more.is_empty() {
            operation.insert("description".into(), more.into());
        }
        if let Some(capability) = route.needs {
            operation.insert(CAPABILITY.into(), json!(capability));
        }

        let in_path = |name: &str| route.path_fields().any(|field| field == name);
        let names = request["properties"].as_object().into_iter().flat_map(Map::keys).cloned();
        let outside_body: Vec<_> = names.filter(|name| in_path(name) || !route.method.has_body()).collect();
        let parameter =
            |name: &String| take_parameter(&mut request, name, if in_path(name) { "path" } else { "query" });
        operation.insert("parameters".into(), outside_body.iter().map(parameter).collect());
        if request["properties"].as_object().is_some_and(|fields| !fields.is_empty()) {
            request["additionalProperties"] = false.into();
            let required = request["required"].as_array().is_some_and(|names| !names.is_empty());
            let body = json!({ "required": required, "content": { "application/json": { "schema": request } } });
            operation.insert("requestBody".into(), body);
        }
        operation
    }

    fn finish(mut self) -> Value {
        let problem = self.results.subschema_for::<Problem>();
        let mut schemas = self.results.take_definitions(true);
        // A type that is in both gets its schema as a request, which admits all that a result holds.
        for (name, schema) in self.requests.take_definitions(true) {
            let fields = |schema: &Value| Some(schema["properties"].as_object()?.keys().cloned().collect::<Vec<_>>());
            let (own, other) = (fields(&schema), schemas.insert(name.clone(), schema));
            debug_assert!(other.is_none_or(|other| fields(&other) == own), "two types are called {name}");
        }
        json!({
            "openapi": "3.1.0",
            "info": { "title": "Espalier", "version": env!("CARGO_PKG_VERSION") },
            "security": [{ "key": [] }],
            "paths": self.paths,
            "components": {
                "schemas": schemas,
                "securitySchemes": { "key": { "type": "http", "scheme": "bearer" } },
                "responses": { "Problem": response("What went wrong.", crate::problem::MEDIA_TYPE, problem.into()) },
            },
        })
    }
}

/// An operation without parameters.
fn plain(id: &str, summary: &str, media_type: &str, result: Value) -> Object {
    let responses = json!({
        "200": response("The result.", media_type, result),
        "default": { "$ref": "#/components/responses/Problem" },
    });
    Object::from_iter([
        ("operationId".into(), id.into()),
        ("summary".into(), summary.into()),
        ("responses".into(), responses),
    ])
}

fn response(description: &str, media_type: &str, schema: Value) -> Value {
    json!({ "description": description, "content": { media_type: { "schema": schema } } })
}

/// Moves a field out of a request's schema.
fn take_parameter(request: &mut Value, name: &str, place: &str) -> Value {
    let mut schema = remove(&mut request["properties"], name);
    let required = request.get_mut("required").and_then(Value::as_array_mut);
    let required = required.is_some_and(|names| names.extract_if(.., |other| other == name).count() > 0);
    let mut parameter = json!({ "name": name, "in": place, "required": required });
    if let description @ Value::String(_) = remove(&mut schema, "description") {
        parameter["description"] = description;
    }
    // A query has no null. The parameter is left out instead.
    for key in ["type", "anyOf"] {
        if let Some(choices) = schema.get_mut(key).and_then(Value::as_array_mut) {
            choices.retain(|choice| choice != "null" && choice["type"] != "null");
        }
    }
    parameter["schema"] = schema;
    parameter
}

fn remove(object: &mut Value, key: &str) -> Value {
    object.as_object_mut().and_then(|fields| fields.remove(key)).unwrap_or_default()
}
