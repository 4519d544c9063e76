//! The log of changes, and who may see what of it.

pub use espalier_store::Activity;
use espalier_store::ActivityFilter;
use serde_json::{Map, Value};

use crate::access::Capability;
use crate::api::{Page, Paging};
use crate::keys::{self, Key};
use crate::{Result, Scope};

/// How much of a request is kept: of each string, and of each list.
const MAX_CHARS: usize = 200;
const MAX_ITEMS: usize = 20;

/// Who made a change.
pub enum Author<'a> {
    Key(&'a Key),
    /// The machine's owner, by the name of their account.
    Owner(String),
}

/// The change belongs to the campaign that the request names in its field `campaign`.
pub fn record(
    scope: &Scope,
    author: Author,
    operation: &str,
    capability: Capability,
    mut request: Map<String, Value>,
) -> Result<()> {
    let (user, key) = match author {
        Author::Key(key) => (key.user.clone(), Some(key.id)),
        Author::Owner(account) => (account, None),
    };
    let campaign = request.remove("campaign").and_then(|name| Some(name.as_str()?.to_owned()));
    request.values_mut().for_each(abridge);
    let (time, operation, request) = (espalier_store::now(), operation.to_owned(), Some(request));
    Ok(scope.open()?.log(&Activity { time, user, key, operation, campaign, capability, request })?)
}

/// Newest first. A key that is limited to some campaigns sees only their entries.
pub fn list(scope: &Scope, user: Option<&str>, campaign: Option<&str>, paging: Paging) -> Result<Page<Activity>> {
    let campaigns = scope.campaigns_among(campaign);
    let secrets = [(Capability::Triage, Capability::Findings), (Capability::Keys, Capability::Admin)];
    let hidden = secrets.into_iter().filter(|&(_, needed)| !scope.allows(needed)).map(|(kind, _)| kind).collect();
    let (mut entries, total) = scope.open()?.activity(&ActivityFilter { user, campaigns, hidden }, paging.range()?)?;
    // An upload or a note may hold a reproducer.
    if !scope.allows(Capability::Findings) {
        entries.iter_mut().for_each(|entry| entry.request = None);
    }
    Ok(paging.page(entries, total))
}

/// The text without the secret of any key.
pub fn redact(text: &str) -> String {
    let mut pieces = text.split(keys::PREFIX);
    let first = pieces.next().unwrap_or_default().to_owned();
    pieces.fold(first, |redacted, piece| {
        let rest = piece.trim_start_matches(|c: char| c.is_ascii_hexdigit());
        // `resp_code` is no key.
        if piece.len() - rest.len() < 16 { redacted + keys::PREFIX + piece } else { redacted + "[key]" + rest }
    })
}

fn abridge(value: &mut Value) {
    match value {
        Value::String(text) => {
            let kept = text.char_indices().nth(MAX_CHARS).map(|(end, _)| format!("{}…", &text[..end]));
            *text = redact(kept.as_ref().unwrap_or(text));
        }
        Value::Array(items) => {
            if items.len() > MAX_ITEMS {
                let more = format!("and {} more", items.len() - MAX_ITEMS);
                items.splice(MAX_ITEMS.., [more.into()]);
            }
            items.iter_mut().for_each(abridge);
        }
        Value::Object(fields) => fields.values_mut().for_each(abridge),
        _ => {}
    }
}
