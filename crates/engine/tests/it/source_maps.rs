//! Edges in the engine's own terms, and their order.

use std::process::Command;

use espalier_engine::{Detail, Executor, Registration};
use tempfile::TempDir;

use crate::puppet::Puppet;
use crate::{PATIENCE, engine, executor};

fn guarded(folder: &TempDir, flags: &[&str]) -> Executor {
    let (source, path) = (concat!(env!("CARGO_MANIFEST_DIR"), "/tests/it/guarded.c"), folder.path().join("guarded"));
    assert!(Command::new("cc").args(flags).args([source, "-w", "-lrt", "-o"]).arg(&path).status().unwrap().success());
    executor(&Registration::reprl("guarded", &path, Vec::new(), "generic").unwrap())
}

#[test]
fn guards_are_found_and_ordered_in_any_build() {
    let folder = TempDir::new().unwrap();
    for (flags, detail, name, line) in [
        (&["-g", "-O2"][..], Detail::Lines, "beta", Some(16)),
        (&["-g", "-O0"], Detail::Lines, "beta", Some(16)),
        (&["-O2", "-fno-pie", "-no-pie"], Detail::Functions, "beta", None),
        (&["-O2", "-s"], Detail::Addresses, "fn_", None),
    ] {
        let executor = guarded(&folder, flags);
        for (script, order) in [("", &[][..]), ("aab", &[2, 3]), ("bab", &[3, 2]), ("bca", &[3, 4])] {
            assert_eq!(executor.trace(script, PATIENCE).unwrap(), order, "{script} with {flags:?}");
        }
        let map = executor.engine().source_map().unwrap();
        assert_eq!((map.detail(), map.place(3).map(|place| place.line)), (detail, line), "{flags:?}");
        assert!(map.function(3).unwrap().starts_with(name), "{flags:?}");
    }
}

#[test]
fn a_shell_without_guards_says_what_it_would_take() {
    let puppet = Puppet::new();
    let message = engine(&puppet.generic()).source_map().err().unwrap().to_string();
    assert!(message.contains("counted but not named"), "{message}");
}

#[test]
fn a_trace_of_the_builtin_engine_is_what_it_reports_itself() {
    let (mut executor, source) = (executor(&Registration::quickjs()), "JSON.parse('[1]').concat(/a/.exec('a'))");
    let trace = executor.trace(source, PATIENCE).unwrap();
    let empty = executor.run("", PATIENCE).unwrap().edges.clone();
    let own: Vec<_> = executor.run(source, PATIENCE).unwrap().edges.difference(&empty).collect();
    // Hash tables are laid out by address, so a few edges differ between two processes.
    let missing = own.iter().filter(|edge| !trace.contains(edge)).count();
    assert!(missing < own.len() / 20 && trace.len().abs_diff(own.len()) < own.len() / 20, "{missing} of {}", own.len());

    let map = executor.engine().source_map().unwrap();
    assert_eq!(map.edges().count(), executor.edge_count() as usize);
    let first = |name| trace.iter().position(|&edge| map.function(edge) == Some(name)).expect(name);
    assert!(["lre_compile", "js_json_parse", "lre_exec", "js_array_concat"].map(first).is_sorted());
    assert!(map.place(trace[first("lre_exec")]).unwrap().file.ends_with("libregexp.c"));
}
