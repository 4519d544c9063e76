//! What a tool is, and the way of one call: from a model's arguments to a page of text, and into the log.

use espalier_ast::spelling::unknown;
use espalier_service::access::Capability;
use espalier_service::activity::redact;
use espalier_service::api::operations::tool_calls::LogToolCall;
use espalier_service::tool_calls::{ToolUse, abridged};
use schemars::JsonSchema;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use super::arguments::{Object, conform, schema_of, signature};
use super::reply::Reply;
use super::tools::{self, TOOLS};
use crate::{Client, client};

/// The arguments of a tool. The type's doc comment is what the model reads about it.
pub(super) trait Call: DeserializeOwned + JsonSchema {
    const NAME: &'static str;
    /// It is listed only for keys that have this. The server checks each operation for itself.
    const NEEDS: Capability;
    const EFFECT: Effect;

    fn run(self, client: &Client) -> Result<Reply, Failure>;
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Effect {
    /// The call can be repeated for a further page.
    Reads,
    /// It changes nothing, and the next call would show something else.
    Samples,
    Changes,
}

#[derive(Debug, thiserror::Error)]
pub(super) enum Failure {
    /// The tool's signature is added to this.
    #[error("{0}")]
    Arguments(String),
    #[error("{0}")]
    Other(String),
    #[error(transparent)]
    Client(#[from] client::Error),
}

impl Failure {
    pub fn other(cause: impl ToString) -> Self {
        Self::Other(cause.to_string())
    }
}

pub struct Tool {
    pub name: &'static str,
    pub(super) needs: Capability,
    pub(super) effect: Effect,
    derived_schema: fn() -> Object,
    run: fn(Object, &Client) -> Result<Reply, Failure>,
}

/// What goes back to the model.
pub(super) struct Answer {
    pub text: String,
    pub failed: bool,
}

impl Tool {
    pub(super) const fn of<C: Call>() -> Self {
        Self { name: C::NAME, needs: C::NEEDS, effect: C::EFFECT, derived_schema: schema_of::<C>, run: run::<C> }
    }

    /// Its description, and the schema of its arguments.
    pub fn describe(&self) -> (String, Object) {
        let mut schema = (self.derived_schema)();
        if self.effect == Effect::Reads {
            schema["properties"]["page"] = json!({ "type": "integer" });
        }
        let description = schema.remove("description").unwrap_or_default();
        (description.as_str().unwrap_or_default().replace('\n', " "), schema)
    }

    /// The page that is asked for, and the proposal that the call is about.
    fn call(&self, arguments: Object, client: &Client) -> Result<(String, Option<u32>), Failure> {
        let mut arguments = conform(arguments, &self.describe().1).map_err(Failure::Arguments)?;
        let number = arguments.remove("page").and_then(|page| page.as_u64()).unwrap_or(1).max(1) as usize;
        let reply = (self.run)(arguments, client)?;
        let pages = reply.pages();
        let count = pages.len();
        let page = pages.get(number - 1).ok_or_else(|| Failure::Other(format!("the last page is {count}")))?;
        let footer = match self.effect {
            _ if number == count => String::new(),
            Effect::Reads => format!("Page {number} of {count}. For more, call again with page={}.", number + 1),
            _ => "The rest is left out.".into(),
        };
        Ok((format!("{page}{footer}"), reply.proposal))
    }

    fn explain(&self, failure: &Failure, client: &Client) -> Reply {
        // Further lines are what a message quotes, such as an engine's output.
        let message = failure.to_string();
        let (first, quoted) = message.split_once('\n').unwrap_or((&message, ""));
        let mut reply = Reply::new(format!("Error: {first}"));
        reply.say(match failure {
            Failure::Arguments(_) => format!("Call it as {}({}).", self.name, signature(&self.describe().1)),
            Failure::Client(client::Error::Refused(problem)) => tools::advice(problem, client),
            _ => String::new(),
        });
        reply.data("quotation", quoted);
        reply
    }
}

fn run<C: Call>(arguments: Object, client: &Client) -> Result<Reply, Failure> {
    let call: C = serde_json::from_value(arguments.into()).map_err(|error| Failure::Arguments(error.to_string()))?;
    call.run(client)
}

/// Runs a tool and logs the call, whatever comes of it.
pub(super) fn answer(client: &Client, name: &str, mut arguments: Object) -> Answer {
    // A key that a model pastes must not end up in a note or a sample either.
    arguments.values_mut().for_each(hide_keys);
    let campaign = arguments.get("campaign").and_then(Value::as_str).map(String::from);
    let written = Value::from(arguments.clone()).to_string();
    let outcome = match TOOLS.iter().find(|tool| tool.name == name) {
        Some(tool) => tool.call(arguments, client).map_err(|failure| tool.explain(&failure, client)),
        None => Err(Reply::new(format!("Error: {}", unknown("tool", name, TOOLS.iter().map(|tool| tool.name))))),
    };
    let failed = outcome.is_err();
    let (text, proposal) = outcome.unwrap_or_else(|reply| (reply.pages().swap_remove(0), None));
    let mut text = redact(text.trim_end());

    let call = ToolUse { tool: name.into(), campaign, arguments: written, result: text.clone(), failed, proposal };
    if client.call(LogToolCall { call: abridged(call) }).is_err() && !failed {
        text += "\nThe server did not log this call.";
    }
    Answer { text, failed }
}

fn hide_keys(value: &mut Value) {
    match value {
        Value::String(text) => *text = redact(text),
        Value::Array(items) => items.iter_mut().for_each(hide_keys),
        _ => {}
    }
}
