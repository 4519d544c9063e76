//! A build of QuickJS under AddressSanitizer with the faults of `planted.c`, and programs that run into them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

/// The engine's functions that get a fault, each with its number.
const SITES: [(&str, u32); 7] = [
    ("js_array_reverse", 9001),
    ("js_map_clear", 9002),
    ("js_string_repeat", 9003),
    ("js_math_hypot", 9004),
    ("js_string_pad", 9004),
    ("js_symbol_for", 9005),
    ("js_object_seal", 9006),
];

pub const FIRST_USE_AFTER_FREE: &str = "[1, 2].reverse(9001);";
pub const SECOND_USE_AFTER_FREE: &str = "new Map().clear(9002);";
/// Only under `--experimental-repeat`.
pub const NULL_POINTER: &str = "'ab'.repeat(9003);";
/// Two causes of one assertion.
pub const ASSERTIONS: [&str; 2] = ["Math.hypot(3, 9004);", "'ab'.padStart(9004);"];
/// The second crashes in a process that has run the first.
pub const SEQUENCE: [&str; 2] = ["Symbol.for(9005);", "Object.seal({}, 9006);"];

/// It stays in Cargo's folder for tests' files, with `long.js`: 200 lines that crash it.
pub static SHELL: LazyLock<PathBuf> = LazyLock::new(|| {
    let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("planted");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("long.js"), buried(FIRST_USE_AFTER_FREE, 1, 200)).unwrap();
    let (sources, here) = (quickjs_sources(), Path::new(env!("CARGO_MANIFEST_DIR")));
    let compiler = || {
        let mut compiler = Command::new("gcc");
        compiler.args([
            "-w",
            "-g1",
            "-fsanitize=address",
            "-D_GNU_SOURCE",
            "-DEDGE_COUNT=65521",
            "-funsigned-char",
            "-I",
        ]);
        compiler.arg(&sources).current_dir(&folder);
        compiler
    };

    // The engine takes long to compile, so it is kept for as long as its source is the same.
    let engine = with_faults(fs::read_to_string(sources.join("quickjs.c")).unwrap());
    if fs::read_to_string(folder.join("compiled.c")).ok().as_ref() != Some(&engine) {
        fs::write(folder.join("quickjs.c"), engine).unwrap();
        let libraries = ["libregexp.c", "libunicode.c", "dtoa.c"].map(|name| sources.join(name));
        run(compiler().args(["-fsanitize-coverage=trace-pc", "-r", "-o", "engine.o", "quickjs.c"]).args(libraries));
        fs::copy(folder.join("quickjs.c"), folder.join("compiled.c")).unwrap();
    }
    let own = ["../quickjs/shell.c", "tests/it/planted.c"].map(|name| here.join(name));
    run(compiler().args(own).args(["engine.o", "-lm", "-lpthread", "-lrt", "-o", "shell"]));
    folder.join("shell")
});

/// The C source in the `rquickjs-sys` package.
pub fn quickjs_sources() -> PathBuf {
    let mut cargo = Command::new(env!("CARGO"));
    let metadata = run(cargo.args(["metadata", "--format-version=1", "--filter-platform=x86_64-unknown-linux-gnu"]));
    let metadata: Value = serde_json::from_slice(&metadata).unwrap();
    let package = metadata["packages"].as_array().unwrap().iter().find(|package| package["name"] == "rquickjs-sys");
    Path::new(package.unwrap()["manifest_path"].as_str().unwrap()).with_file_name("quickjs")
}

/// A program of this many lines that runs a statement from within a function. Each seed gives another.
pub fn buried(statement: &str, seed: usize, lines: usize) -> String {
    let filler = |line: usize| match (line + seed) % 5 {
        0 => format!("var v{line} = [{seed}, {line}].map((x) => x * 2).join('-');"),
        1 => format!("var v{line} = {{ size: {seed}, get twice() {{ return this.size * {line}; }} }}.twice;"),
        2 => format!("function v{line}(a, b = {seed}) {{ return a < b ? [a, b] : `${{a}}`; }} v{line}({line});"),
        3 => format!("var v{line} = 0; for (let i = 0; i < 3; i++) v{line} += i ** {};", seed % 3),
        _ => format!("var v{line} = new (class {{ #n = {seed}; n() {{ return this.#n; }} }})().n();"),
    };
    let mut program: Vec<_> = (0..lines - 2).map(filler).collect();
    program.insert(lines * 2 / 3, "hidden(v0, v1);".into());
    program.insert(seed * 7 % (lines / 2), format!("function hidden(a, b) {{ if (a !== b) {{ {statement} }} }}"));
    program.join("\n")
}

fn with_faults(mut source: String) -> String {
    for (function, fault) in SITES {
        let head = source.rfind(&format!("\nstatic JSValue {function}(")).expect(function);
        let body = head + source[head..].find("\n{").unwrap() + 2;
        source.insert_str(body, &format!(" void planted(int, int, JSValueConst *); planted({fault}, argc, argv);"));
    }
    source
}

/// Returns its standard output.
pub fn run(command: &mut Command) -> Vec<u8> {
    let output = command.output().unwrap();
    assert!(output.status.success(), "{command:?}: {}", String::from_utf8_lossy(&output.stderr));
    output.stdout
}
