//! The one way from a key's request to its result.

use std::path::{Path, PathBuf};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;

use espalier_ast::spelling::{quoted, unknown};
use espalier_store::Store;
use serde_json::{Map, Value};

use super::gate::Gate;
use super::http::fields_of;
use super::{Operation, Problem, Route};
use crate::access::{Capability, word};
use crate::activity::{self, Author};
use crate::campaigns::Manager;
use crate::keys::{self, Key};
use crate::{Error, Result, STACK_SIZE, Scope};

/// A workspace, opened to those who have keys.
pub struct Api {
    workspace: PathBuf,
    /// The folders in which the machine's owner says that engines' sources are.
    pub(crate) sources: Vec<PathBuf>,
    /// For checking keys. While it is open, SQLite also keeps its write-ahead log between calls.
    store: Mutex<Store>,
    /// Runs the campaigns and experiments.
    pub manager: Manager,
    heavy: Gate,
    /// Held between the check of a version and the change.
    pub(super) editing: Mutex<()>,
}

/// Who asks, and where.
pub struct Context<'a> {
    pub api: &'a Api,
    pub key: &'a Key,
    /// Its campaign is the one in the route's path, and empty where there is none.
    pub scope: Scope,
}

impl Api {
    pub fn open(workspace: &Path, sources: Vec<PathBuf>, manager: Manager) -> Result<Self> {
        let store = Mutex::new(Store::create(workspace)?);
        Ok(Self {
            workspace: workspace.to_owned(),
            sources,
            store,
            manager,
            heavy: Gate::default(),
            editing: Mutex::default(),
        })
    }

    pub fn authenticate(&self, secret: &str) -> Result<Key, Problem> {
        let key = self.store().valid_key(&keys::hash(secret)).map_err(Error::from)?;
        key.ok_or_else(|| Problem::new(401, "the key is not known here, or has been revoked"))
    }

    /// Refuses a key that is revoked by now, or lacks the capability or the campaign, and a campaign that is not there.
    pub fn authorise<'a>(
        &'a self,
        key: &'a Key,
        needs: Option<Capability>,
        campaign: Option<&str>,
    ) -> Result<Context<'a>, Problem> {
        if self.store().key(key.id).map_err(Error::from)?.is_none_or(|key| key.revoked.is_some()) {
            return Err(Problem::new(401, "the key has been revoked"));
        }
        let (workspace, access) = (self.workspace.clone(), Some(key.access.clone()));
        let scope = Scope { workspace, campaign: campaign.unwrap_or_default().to_owned(), access };
        let context = Context { api: self, key, scope };
        needs.map_or(Ok(()), |capability| context.require(capability))?;
        if let Some(name) = campaign {
            context.require_campaign(name)?;
            if !self.store().campaign(name).exists().map_err(Error::from)? {
                return Err(Problem::new(404, format!("there is no campaign {}", quoted(name))));
            }
        }
        Ok(context)
    }

    /// [`Self::dispatch`], with types.
    pub fn call<O: Operation>(&self, key: &Key, request: O) -> Result<O::Output, Problem> {
        let json = self.dispatch(key, Route::of::<O>(), fields_of(&request))?;
        serde_json::from_str(&json).map_err(Problem::internal)
    }

    /// Checks the caller, runs the operation and logs it if it is a change. It blocks, and returns JSON.
    pub fn dispatch(&self, key: &Key, route: &Route, fields: Map<String, Value>) -> Result<String, Problem> {
        let campaign = route.path_fields().find(|&name| name == "campaign");
        let campaign = campaign.map(|name| fields.get(name).and_then(Value::as_str).unwrap_or_default());
        let context = self.authorise(key, route.needs, campaign)?;
        if let Some(name) = fields.keys().find(|name| !route.fields.contains_key(*name)) {
            return Err(Problem::new(400, unknown("field", name, route.fields.keys().map(String::as_str))));
        }

        let request = Value::Object(fields);
        let _pass = route.is_heavy.then(|| self.heavy.enter()).transpose()?;
        let result = thread::scope(|threads| {
            let deep = thread::Builder::new().stack_size(STACK_SIZE);
            let worker = deep.spawn_scoped(threads, || (route.run)(&request, &context)).map_err(Problem::internal)?;
            worker.join().map_err(|_| Problem::internal(format!("{} panicked", route.id)))?
        })?;
        if let (true, Some(capability), Value::Object(fields)) = (route.is_logged, route.needs, request) {
            activity::record(&context.scope, Author::Key(key), &route.id, capability, fields)?;
        }
        Ok(result)
    }

    fn store(&self) -> MutexGuard<'_, Store> {
        self.store.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl Context<'_> {
    pub fn require(&self, capability: Capability) -> Result<()> {
        if self.scope.allows(capability) {
            return Ok(());
        }
        let may_propose = capability == Capability::Steer && self.scope.allows(Capability::Propose);
        let advice = if may_propose { "; propose the change instead, for a person to review" } else { "" };
        Err(Error::Forbidden(format!("this key lacks the capability `{}`{advice}", word(capability))))
    }

    pub fn require_campaign(&self, name: &str) -> Result<()> {
        if self.scope.allows_campaign(name) {
            return Ok(());
        }
        Err(Error::Forbidden(format!("this key is limited to other campaigns than {}", quoted(name))))
    }
}
