//! A language model behind an OpenAI-compatible URL, which only the machine's owner names.

use std::env;
use std::time::Duration;

use espalier_ast::spelling::quoted;
use serde_json::{Value, json};
use ureq::http::{Request, Uri};

use crate::{Error, Result};

/// Holds the model server's key, if it wants one. Settings only ever name it.
pub const KEY_VARIABLE: &str = "ESPALIER_MODEL_KEY";
/// Of a model whose server does not say.
const DEFAULT_CONTEXT_TOKENS: u64 = 32_768;
const MAX_ANSWER_TOKENS: u64 = 4096;
const LISTING_TIME: Duration = Duration::from_secs(20);
const ANSWER_TIME: Duration = Duration::from_secs(600);

#[derive(Debug)]
pub struct Model {
    /// What `/chat/completions` follows.
    pub(crate) url: String,
    pub(crate) id: String,
    pub(crate) context_tokens: u64,
}

impl Model {
    /// Without an `id`, the server is asked which model it has.
    pub fn new(url: &str, id: Option<String>, context_tokens: Option<u64>) -> Result<Self> {
        let url = base_url("a model's URL", url, "http://127.0.0.1:8000/v1")?;
        let listed = match id {
            Some(id) => json!({ "id": id }),
            None => only_model(&url)?,
        };
        let context_tokens = context_tokens.or(listed["max_model_len"].as_u64()).unwrap_or(DEFAULT_CONTEXT_TOKENS);
        let id = listed["id"].as_str().ok_or_else(|| Error::Model(format!("{url} lists a model without an id")))?;
        Ok(Self { url, id: id.to_owned(), context_tokens })
    }

    pub(crate) fn answer_tokens(&self) -> u64 {
        MAX_ANSWER_TOKENS.min(self.context_tokens / 8)
    }

    /// The next message of a conversation, without the model's reasoning.
    pub(crate) fn answer(&self, messages: &[Value]) -> Result<String> {
        let request = json!({ "model": self.id, "messages": messages, "max_tokens": self.answer_tokens() });
        let reply = ask(&format!("{}/chat/completions", self.url), Some(&request), ANSWER_TIME)?;
        let text = reply["choices"][0]["message"]["content"].as_str();
        Ok(after_reasoning(text.ok_or_else(|| Error::Model(format!("{} answered with no text", self.url)))?).to_owned())
    }
}

/// A server without a parser for its model's reasoning leaves that in the text.
pub(crate) fn after_reasoning(text: &str) -> &str {
    text.rsplit("</think>").next().unwrap_or(text).trim()
}

/// Refuses a URL that could carry a secret into a file or a message.
pub(crate) fn base_url(what: &str, url: &str, example: &str) -> Result<String> {
    let is_http = url.parse::<Uri>().is_ok_and(|uri| matches!(uri.scheme_str(), Some("http" | "https")));
    if !is_http || url.contains(['@', '?', '#', '$']) {
        return Err(Error::Usage(format!("{what} is like {example}, without a user, a key or a query")));
    }
    Ok(url.trim_end_matches('/').to_owned())
}

fn only_model(url: &str) -> Result<Value> {
    let listing = ask(&format!("{url}/models"), None, LISTING_TIME)?;
    match listing["data"].as_array().map_or(&[][..], Vec::as_slice) {
        [only] => Ok(only.clone()),
        models => {
            let ids: Vec<_> = models.iter().filter_map(|model| model["id"].as_str()).take(10).map(quoted).collect();
            Err(Error::Model(format!(
                "{url} has {} models, so name one with --model {}",
                models.len(),
                ids.join(" or ")
            )))
        }
    }
}

fn ask(url: &str, body: Option<&Value>, limit: Duration) -> Result<Value> {
    let key = env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
    let fail = |cause: &dyn std::fmt::Display| Error::Model(hide_key(&format!("no answer from {url}: {cause}")));
    let mut request = Request::builder().method(if body.is_some() { "POST" } else { "GET" }).uri(url);
    if let Some(key) = key {
        request = request.header("authorization", format!("Bearer {key}"));
    }
    let request =
        request.header("content-type", "application/json").body(body.map(Value::to_string).unwrap_or_default());
    let agent = crate::client::http_agent(limit);
    let mut response = agent.run(request.map_err(|cause| fail(&cause))?).map_err(|cause| fail(&cause))?;
    let text = response.body_mut().read_to_string().map_err(|cause| fail(&cause))?;
    if !response.status().is_success() {
        return Err(fail(&format!("{}, {}", response.status(), hide_key(&text).chars().take(300).collect::<String>())));
    }
    serde_json::from_str(&text).map_err(|cause| fail(&format!("it is not JSON ({cause})")))
}

/// A server's complaint may quote the key that it refused.
pub(crate) fn hide_key(text: &str) -> String {
    let key = env::var(KEY_VARIABLE).ok().filter(|key| !key.is_empty());
    key.map_or_else(|| text.to_owned(), |key| text.replace(&key, "[key]"))
}
