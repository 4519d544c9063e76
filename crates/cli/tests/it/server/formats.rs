//! The stored workspace of each format, in `tests/formats`, must read as it did when it was written.

use std::fs;
use std::path::Path;

use rusqlite::Connection;
use serde_json::{Map, Value};

use super::Server;
use crate::project::Project;

const DATABASE: &str = ".espalier/workspace.sqlite";
const REFRESH: &str =
    "a change of the schema takes a migration, and `crates/cli/tests/formats/make` stores a new format";

fn column(project: &Project, sql: &str) -> Vec<String> {
    let connection = Connection::open(project.path(DATABASE)).unwrap();
    connection.prepare(sql).unwrap().query_map([], |row| row.get(0)).unwrap().map(Result::unwrap).collect()
}

/// Later versions may answer with more fields, but with nothing less or else.
fn assert_within(then: &Value, now: &Value, place: &str) {
    match (then, now) {
        (Value::Object(fields), _) => {
            fields.iter().for_each(|(name, field)| assert_within(field, &now[name], &format!("{place}.{name}")))
        }
        (Value::Array(then), Value::Array(now)) if then.len() == now.len() => {
            then.iter().zip(now).for_each(|(then, now)| assert_within(then, now, &format!("{place}[]")))
        }
        _ => assert_eq!(then, now, "{place}"),
    }
}

#[test]
fn a_workspace_of_each_format_reads_back_whole_and_resumes() {
    let (fresh, schema) = (Project::with(&[]), "SELECT sql FROM sqlite_schema WHERE sql NOT NULL ORDER BY name");
    fresh.json("campaign create default");
    let latest: u32 = column(&fresh, "SELECT user_version || '' FROM pragma_user_version")[0].parse().unwrap();
    for format in 1..=latest {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/formats").join(format.to_string());
        let read = |name| fs::read_to_string(folder.join(name)).expect(REFRESH);
        let project = Project::with(&[(DATABASE, "")]);
        Connection::open(project.path(DATABASE)).unwrap().execute_batch(&read("workspace.sql")).unwrap();
        for table in column(&project, "SELECT name FROM sqlite_schema WHERE type = 'table'") {
            let rows = column(&project, &format!("SELECT '' FROM {table}"));
            assert!(!rows.is_empty(), "`formats/make` must put something into `{table}`");
        }

        let server = Server::start(&project, "serve", read("key").trim());
        assert_eq!(column(&project, schema), column(&fresh, schema), "{REFRESH}");
        for (path, then) in serde_json::from_str::<Map<_, _>>(&read("answers.json")).unwrap() {
            assert_within(&then, &server.client.get(&path), &path);
        }
        server.stop();
        assert_eq!(project.list("engine list").last().unwrap()["shell"]["args"][0], "--no-lazy");
        project.json("campaign set --second-engine=");
        assert!(project.json("fuzz --jobs 1 --executions 100")["edges"].as_u64() > Some(0));
        assert_eq!(column(&project, "PRAGMA integrity_check"), ["ok"]);
        assert_eq!(column(&project, "SELECT \"table\" FROM pragma_foreign_key_check"), [""; 0]);
    }
}

#[test]
fn a_newer_format_is_refused_untouched() {
    let project = Project::with(&[]);
    project.json("campaign create default");
    Connection::open(project.path(DATABASE)).unwrap().pragma_update(None, "user_version", 999).unwrap();
    let before = fs::read(project.path(DATABASE)).unwrap();
    for command in ["fuzz", "serve --listen 127.0.0.1:0", "corpus list", "corpus distill", "backup copy"] {
        project.refuses(1, command, "use a newer Espalier");
    }
    assert_eq!(fs::read(project.path(DATABASE)).unwrap(), before);
}
