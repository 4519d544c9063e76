//! Keys, and the log of what was done with them.

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Result;
use crate::access::{Grant, Role, RoleCapabilities};
use crate::activity::{self, Activity};
use crate::api::{Context, Operation, Page, Paging, Route, routes};
use crate::keys::{self, Issued, Key};

/// Shows the key that asks, and what it may do.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetMe {}

impl Operation for GetMe {
    type Output = Me;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let allowed = routes().iter().filter(|route| route.needs.is_none_or(|needed| context.scope.allows(needed)));
        let endpoint = |route: &Route| Endpoint { method: route.method.name().into(), path: route.path.into() };
        let operations = allowed.map(|route| (route.id.clone(), endpoint(route))).collect();
        Ok(Me { key: context.key.clone(), operations })
    }
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Me {
    #[serde(flatten)]
    pub key: Key,
    /// The operations that it may call, by id.
    pub operations: BTreeMap<String, Endpoint>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Endpoint {
    pub method: String,
    /// Below `/api/v1`. Each `{name}` stands for that field of the request.
    pub path: String,
}

/// Lists the roles with their capabilities.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListRoles {}

impl Operation for ListRoles {
    type Output = Vec<RoleCapabilities>;

    fn run(self, _: &Context) -> Result<Self::Output> {
        Ok([Role::Viewer, Role::Agent, Role::Researcher, Role::Admin].map(RoleCapabilities::of).into())
    }
}

/// Lists the user's keys, or for an admin all keys, oldest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListKeys {
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListKeys {
    type Output = Page<Key>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(keys::list(&context.scope, Some(context.key))?)
    }
}

/// Issues a key that may do no more than the one that asks.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CreateKey {
    /// Only an admin may name another than their own.
    pub user: Option<String>,
    /// What the key is for.
    #[serde(default)]
    pub name: String,
    #[serde(flatten)]
    pub grant: Grant,
}

impl Operation for CreateKey {
    type Output = Issued;

    fn run(self, context: &Context) -> Result<Self::Output> {
        let user = self.user.as_ref().unwrap_or(&context.key.user);
        keys::issue(&context.scope, Some(context.key), user, &self.name, self.grant)
    }
}

/// Revokes a key for good.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RevokeKey {
    pub id: u32,
}

impl Operation for RevokeKey {
    type Output = Key;

    fn run(self, context: &Context) -> Result<Self::Output> {
        keys::revoke(&context.scope, Some(context.key), self.id)
    }
}

/// Lists the changes with who made them, newest first.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListActivity {
    pub campaign: Option<String>,
    pub user: Option<String>,
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListActivity {
    type Output = Page<Activity>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        activity::list(&context.scope, self.user.as_deref(), self.campaign.as_deref(), self.paging)
    }
}
