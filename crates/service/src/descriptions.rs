//! What each build of an engine says about itself, cached for all workspaces.

use std::env;
use std::time::SystemTime;

use espalier_engine::{Cache, Engine, Executor, Limits, discover};
use espalier_generate::description::EngineDescription;
use serde::{Deserialize, Serialize};

use crate::Result;

#[derive(Serialize, Deserialize)]
struct Cached {
    /// When the Espalier that asked was built. Another one may ask other questions.
    asker: Option<SystemTime>,
    description: EngineDescription,
}

/// `announce` is called first if the engine has to be asked.
pub(crate) fn describe(engine: &Engine, announce: impl FnOnce()) -> Result<EngineDescription> {
    let asker = env::current_exe().and_then(|path| path.metadata()?.modified()).ok();
    let cache = Cache::of("descriptions");
    let cached = cache.read(engine.build_id()).and_then(|bytes| serde_json::from_slice::<Cached>(&bytes).ok());
    if let Some(cached) = cached.filter(|cached| cached.asker == asker) {
        return Ok(cached.description);
    }
    let mut executor = Executor::new(engine, Limits::default())?;
    announce();
    let cached = Cached { asker, description: discover(&mut executor)? };
    if let Ok(bytes) = serde_json::to_vec(&cached) {
        cache.write(engine.build_id(), &bytes);
    }
    Ok(cached.description)
}
