//! The registered engines, which all campaigns share.

use espalier_engine::Registration;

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
}
