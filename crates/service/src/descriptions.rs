//! What each build of an engine says about itself, cached in the user's cache folder for all workspaces.

use std::io::{self, Write};
use std::path::{Path, PathBuf};
use std::time::SystemTime;
use std::{env, fs};

use espalier_engine::{Engine, Executor, Limits, discover};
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
    let (folder, name) = (folder(), format!("{}.json", engine.build_id()));
    let read = |folder: &PathBuf| serde_json::from_slice::<Cached>(&fs::read(folder.join(&name)).ok()?).ok();
    if let Some(cached) = folder.as_ref().and_then(read).filter(|cached| cached.asker == asker) {
        return Ok(cached.description);
    }
    let mut executor = Executor::new(engine, Limits::default())?;
    announce();
    let cached = Cached { asker, description: discover(&mut executor)? };
    // A cache that cannot be written only costs time.
    let _ = folder.map(|folder| write(&folder, &name, &cached));
    Ok(cached.description)
}

fn folder() -> Option<PathBuf> {
    Some(dirs::cache_dir()?.join("espalier"))
}

/// Other processes see the whole file or none of it.
fn write(folder: &Path, name: &str, cached: &Cached) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let mut file = tempfile::NamedTempFile::new_in(folder)?;
    file.write_all(&serde_json::to_vec(cached)?)?;
    file.persist(folder.join(name))?;
    Ok(())
}
