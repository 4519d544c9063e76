//! One row of the table of operations, without its types.

use std::any::TypeId;

use schemars::generate::SchemaSettings;
use schemars::{Schema, SchemaGenerator};
use serde_json::{Map, Value};

use super::{Context, Operation, Problem, routes};
use crate::access::Capability;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Method {
    Get,
    Post,
    Put,
    Patch,
    Delete,
}

impl Method {
    pub fn name(self) -> &'static str {
        match self {
            Self::Get => "GET",
            Self::Post => "POST",
            Self::Put => "PUT",
            Self::Patch => "PATCH",
            Self::Delete => "DELETE",
        }
    }

    /// Otherwise the fields that are not in the path are in the query.
    pub fn has_body(self) -> bool {
        !matches!(self, Self::Get | Self::Delete)
    }
}

pub struct Route {
    pub id: String,
    pub method: Method,
    /// Below [`super::http::BASE`]. Each `{name}` is a field of the request.
    pub path: &'static str,
    /// Without one, any valid key will do.
    pub needs: Option<Capability>,
    pub request_schema: fn(&mut SchemaGenerator) -> Schema,
    pub output_schema: fn(&mut SchemaGenerator) -> Schema,
    /// The schema of each field of the request.
    pub(super) fields: Map<String, Value>,
    pub(super) is_heavy: bool,
    pub(super) is_logged: bool,
    /// From the request's JSON to the result's.
    pub(super) run: fn(&Value, &Context) -> Result<String, Problem>,
    operation: TypeId,
}

impl Route {
    pub fn of<O: Operation>() -> &'static Self {
        routes().iter().find(|route| route.operation == TypeId::of::<O>()).expect("each operation is in the table")
    }

    pub(super) fn new<O: Operation>(method: Method, path: &'static str, needs: Option<Capability>) -> Self {
        let mut inlining = SchemaSettings::default().with(|it| it.inline_subschemas = true).into_generator();
        let fields = O::json_schema(&mut inlining).get("properties").and_then(Value::as_object).cloned();
        Self {
            id: snake_case(&O::schema_name()),
            method,
            path,
            needs,
            request_schema: O::json_schema,
            output_schema: SchemaGenerator::subschema_for::<O::Output>,
            fields: fields.unwrap_or_default(),
            is_heavy: false,
            is_logged: method != Method::Get,
            run: run::<O>,
            operation: TypeId::of::<O>(),
        }
    }

    /// It runs an engine or the generator, or takes much memory, so only a few such calls are served at once.
    pub(super) fn heavy(self) -> Self {
        Self { is_heavy: true, ..self }
    }

    /// It changes nothing, though it is no GET.
    pub(super) fn unlogged(self) -> Self {
        Self { is_logged: false, ..self }
    }

    /// The fields that stand in the path.
    pub fn path_fields(&self) -> impl Iterator<Item = &'static str> {
        self.path.split('/').filter_map(placeholder)
    }
}

pub(super) fn placeholder(segment: &str) -> Option<&str> {
    segment.strip_prefix('{')?.strip_suffix('}')
}

fn run<O: Operation>(request: &Value, context: &Context) -> Result<String, Problem> {
    let request: O = serde_path_to_error::deserialize(request).map_err(|error| Problem::new(400, error))?;
    serde_json::to_string(&request.run(context)?).map_err(Problem::internal)
}

fn snake_case(name: &str) -> String {
    let spell = |c: char| c.is_uppercase().then_some('_').into_iter().chain(c.to_lowercase());
    name.chars().flat_map(spell).skip(1).collect()
}
