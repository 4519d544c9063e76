//! What all campaigns share: the registered engines, and what each build has said about itself.

use espalier_engine::Registration;
use espalier_generate::description::EngineDescription;

use crate::columns::Json;
use crate::{Result, Store};

impl Store {
    /// By name.
    pub fn engines(&self) -> Result<Vec<Registration>> {
        self.query("SELECT registration FROM engines ORDER BY name", [], |row| Ok(row.get::<_, Json<_>>(0)?.0))
    }

    /// Replaces any engine of the same name.
    pub fn put_engine(&self, engine: &Registration) -> Result<()> {
        self.execute("INSERT OR REPLACE INTO engines VALUES (?, ?)", (&engine.name, Json(engine))).map(drop)
    }

    pub fn remove_engine(&self, name: &str) -> Result<()> {
        self.execute("DELETE FROM engines WHERE name = ?", [name]).map(drop)
    }

    /// What this version of Espalier has cached for a build. Another version may ask other questions.
    pub fn description(&self, build: &str) -> Result<Option<EngineDescription>> {
        let sql = "SELECT description FROM descriptions WHERE build = ? AND version = ?";
        let cached = self.query(sql, (build, VERSION), |row| Ok(row.get::<_, Json<_>>(0).ok()))?;
        Ok(cached.into_iter().flatten().next().map(|json| json.0))
    }

    pub fn put_description(&self, build: &str, description: &EngineDescription) -> Result<()> {
        let sql = "INSERT OR REPLACE INTO descriptions VALUES (?, ?, ?)";
        self.execute(sql, (build, VERSION, Json(description))).map(drop)
    }
}

const VERSION: &str = env!("CARGO_PKG_VERSION");
