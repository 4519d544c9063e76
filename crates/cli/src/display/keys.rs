//! Keys and the activity log.

use espalier_service::access::{Access, Capability, RoleCapabilities};
use espalier_service::activity::Activity;
use espalier_service::keys::{Issued, Key};

use super::Show;
use super::format::{date, optional, table, word};

/// The secret alone, so that a script can take it.
impl Show for Issued {
    fn show(&self) -> String {
        self.key.clone()
    }
}

impl Show for Vec<Key> {
    fn show(&self) -> String {
        if self.is_empty() {
            return "There are no keys; `espalier key create USER` issues one".into();
        }
        let row = |Key { id, user, name, access, created, revoked, .. }: &Key| {
            let campaigns = access.campaigns.as_ref().map(|names| Vec::from_iter(names.iter().cloned()).join(","));
            let (campaigns, revoked) = (campaigns.unwrap_or("all".into()), optional(revoked.map(date)));
            [id.to_string(), user.clone(), role(access), campaigns, date(*created), revoked, one_line(name)]
        };
        let heading = ["id", "user", "role", "campaigns", "created", "revoked", "name"].map(String::from);
        table([heading].into_iter().chain(self.iter().map(row)))
    }
}

impl Show for Vec<Activity> {
    fn show(&self) -> String {
        if self.is_empty() {
            return "No change has been logged".into();
        }
        table(self.iter().map(|entry| {
            let through = entry.key.map_or("command line".into(), |id| format!("key {id}"));
            let request = optional(entry.request.clone().map(serde_json::Value::Object));
            let campaign = optional(entry.campaign.as_deref().map(one_line));
            [date(entry.time), entry.user.clone(), through, campaign, entry.operation.clone(), request]
        }))
    }
}

/// The OpenAPI document.
impl Show for serde_json::Value {
    fn show(&self) -> String {
        format!("{self:#}")
    }
}

/// As in `agent +steer -findings`.
fn role(Access { role, capabilities, .. }: &Access) -> String {
    let usual = RoleCapabilities::of(*role).usual;
    let signed = |sign| move |capability: &Capability| format!(" {sign}{}", word(capability));
    let changes =
        capabilities.difference(&usual).map(signed('+')).chain(usual.difference(capabilities).map(signed('-')));
    word(role) + &changes.collect::<String>()
}

fn one_line(text: &str) -> String {
    text.replace('\n', " ")
}
