//! How typed values lie in columns, and the ways to run a statement.

use roaring::RoaringBitmap;
use rusqlite::types::{Assign, FromSql, FromSqlError, FromSqlResult, ToSql, ValueRef};
use rusqlite::{Params, Row};
use serde::Serialize;
use serde::de::{DeserializeOwned, IntoDeserializer, value};

use crate::{Result, Store};

impl Store {
    /// Returns how many rows changed.
    pub(crate) fn execute(&self, sql: &str, parameters: impl Params) -> Result<usize> {
        Ok(self.connection.prepare_cached(sql)?.execute(parameters)?)
    }

    pub(crate) fn count(&self, sql: &str, parameters: impl Params) -> Result<u64> {
        Ok(self.query(sql, parameters, |row| row.get::<_, i64>(0))?[0] as u64)
    }

    pub(crate) fn query<T>(
        &self,
        sql: &str,
        parameters: impl Params,
        read: impl FnMut(&Row) -> rusqlite::Result<T>,
    ) -> Result<Vec<T>> {
        Ok(self.connection.prepare_cached(sql)?.query_map(parameters, read)?.collect::<rusqlite::Result<_>>()?)
    }
}

/// A structure, as JSON.
pub struct Json<T>(pub T);

impl<T: Serialize> ToSql for Json<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        serde_json::to_string(&self.0).map_err(unfit)?.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Json<T> {
    fn column_result(column: ValueRef<'_>) -> FromSqlResult<Self> {
        serde_json::from_str(column.as_str()?).map(Self).map_err(FromSqlError::other)
    }
}

/// An id or a plain enum, as the string that it is in JSON.
pub struct Word<T>(pub T);

impl<T: Serialize> ToSql for Word<T> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let word: String = serde_json::to_value(&self.0).and_then(serde_json::from_value).map_err(unfit)?;
        word.to_sql(column)
    }
}

impl<T: DeserializeOwned> FromSql for Word<T> {
    fn column_result(column: ValueRef<'_>) -> FromSqlResult<Self> {
        T::deserialize(column.as_str()?.into_deserializer()).map(Self).map_err(FromSqlError::other::<value::Error>)
    }
}

/// A set of edges, in Roaring's portable format.
pub struct Edges<T>(pub T);

impl ToSql for Edges<&RoaringBitmap> {
    fn to_sql(&self, column: Assign) -> rusqlite::Result<()> {
        let mut bytes = Vec::with_capacity(self.0.serialized_size());
        self.0.serialize_into(&mut bytes).map_err(unfit)?;
        bytes.to_sql(column)
    }
}

impl FromSql for Edges<RoaringBitmap> {
    fn column_result(column: ValueRef<'_>) -> FromSqlResult<Self> {
        RoaringBitmap::deserialize_from(column.as_blob()?).map(Self).map_err(FromSqlError::other)
    }
}

fn unfit(error: impl std::error::Error + Send + Sync + 'static) -> rusqlite::Error {
    rusqlite::Error::ToSqlConversionFailure(Box::new(error))
}
