//! Issuing, listing and revoking keys. A user is the name on some keys, and nothing more.

pub use espalier_store::Key;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::access::{Capability, Grant};
use crate::activity::redact;
use crate::{Error, Result, Scope};

/// Every secret begins with this, so that one can be told in a log or a commit.
pub(crate) const PREFIX: &str = "esp_";
const SECRET_BYTES: usize = 24;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Issued {
    /// The secret. It is not stored, and cannot be shown again.
    pub key: String,
    #[serde(flatten)]
    pub record: Key,
}

/// `caller` is the key that asks, here and below. Without one, it is the machine's owner.
pub fn issue(scope: &Scope, caller: Option<&Key>, user: &str, name: &str, grant: Grant) -> Result<Issued> {
    crate::check_name("a user's name", user)?;
    crate::api::at_most("the length of a key's name", name.len(), crate::MAX_NAME_BYTES)?;
    let access = grant.access()?;
    if !manages(scope, caller, user) {
        return Err(Error::Forbidden("only a key with `admin` can issue keys to other users".into()));
    }
    if !scope.covers(&access) {
        return Err(Error::Forbidden("a new key cannot have a capability or a campaign that this one lacks".into()));
    }
    let mut random = [0; SECRET_BYTES];
    getrandom::fill(&mut random).expect("the kernel has random bytes");
    let key = format!("{PREFIX}{}", crate::hex(&random));
    let record = scope.create()?.add_key(&hash(&key), user, &redact(name), &access, caller.map(|caller| caller.id))?;
    Ok(Issued { key, record })
}

/// The caller's own, or for an admin everyone's. Oldest first.
pub fn list(scope: &Scope, caller: Option<&Key>) -> Result<Vec<Key>> {
    Ok(scope.open()?.keys()?.into_iter().filter(|key| manages(scope, caller, &key.user)).collect())
}

/// Keys that were issued with it stay valid.
pub fn revoke(scope: &Scope, caller: Option<&Key>, id: u32) -> Result<Key> {
    let store = scope.open()?;
    let find = || {
        let key = store.key(id)?.filter(|key| manages(scope, caller, &key.user));
        key.ok_or_else(|| Error::NotFound(format!("there is no key {id}")))
    };
    if !scope.covers(&find()?.access) {
        return Err(Error::Forbidden("a key cannot revoke one that may do more than itself".into()));
    }
    store.revoke_key(id)?;
    find()
}

/// A secret is random throughout, so a quick hash without a salt protects it.
pub(crate) fn hash(secret: &str) -> [u8; 32] {
    Sha256::digest(secret).into()
}

fn manages(scope: &Scope, caller: Option<&Key>, user: &str) -> bool {
    scope.allows(Capability::Admin) || caller.is_some_and(|caller| caller.user == user)
}
