use std::fs;
use std::path::Path;

use espalier_store::{Error, Store};
use rusqlite::Connection;
use tempfile::tempdir;

/// Opening must fail, and leave the file as it was.
fn refusal(prepare: impl FnOnce(&Path)) -> Error {
    let folder = tempdir().unwrap();
    let file = folder.path().join("workspace.sqlite");
    prepare(&file);
    let before = fs::read(&file).unwrap();
    let error = Store::open(folder.path()).err().expect("a refusal");
    assert_eq!(fs::read(&file).unwrap(), before);
    error
}

#[test]
fn a_foreign_file_is_refused() {
    assert!(matches!(refusal(|file| fs::write(file, "some notes, not a database").unwrap()), Error::Foreign(_)));
    let other = |file: &Path| Connection::open(file).unwrap().execute_batch("CREATE TABLE recipes (name)").unwrap();
    assert!(matches!(refusal(other), Error::Foreign(_)));
}

#[test]
fn a_newer_format_is_refused() {
    let error = refusal(|file| {
        drop(Store::create(file.parent().unwrap()).unwrap());
        Connection::open(file).unwrap().pragma_update(None, "user_version", 999).unwrap();
    });
    assert!(matches!(error, Error::Newer { found: 999, .. }), "{error}");
}

#[test]
fn looking_creates_nothing() {
    let folder = tempdir().unwrap();
    let store = Store::open(&folder.path().join("absent")).unwrap();
    assert!(store.campaign("default").finding_summaries().unwrap().is_empty());
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 0);
}

#[test]
fn many_may_create_one_workspace_at_once() {
    let folder = tempdir().unwrap();
    std::thread::scope(|scope| {
        for index in 0..8 {
            let folder = folder.path();
            scope.spawn(move || {
                Store::create(folder).unwrap().put_preset(&format!("{index}"), "", None, false).unwrap()
            });
        }
    });
    assert_eq!(Store::open(folder.path()).unwrap().presets().unwrap().len(), 8);
}
