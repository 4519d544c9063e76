//! Writing files without ever replacing one.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::Path;

use crate::{Error, Result};

/// False, and no change, if anything has that name already. A link is not followed.
pub(crate) fn write_new(path: &Path, text: &str) -> Result<bool> {
    path.parent().map_or(Ok(()), fs::create_dir_all).map_err(Error::at(path))?;
    match File::create_new(path) {
        Err(error) if error.kind() == io::ErrorKind::AlreadyExists => Ok(false),
        file => file.and_then(|mut file| file.write_all(text.as_bytes())).map(|()| true).map_err(Error::at(path)),
    }
}
