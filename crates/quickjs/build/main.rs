//! Builds the shell: QuickJS-ng is compiled to assembly, marked for coverage, and linked with `shell.c`.

mod instrument;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use instrument::Instrumenter;

const UNITS: [&str; 4] = ["quickjs", "libregexp", "libunicode", "dtoa"];
const HEADERS_WITH_CODE: [&str; 4] = ["cutils.h", "list.h", "quickjs.h", "libunicode.h"];

fn main() {
    println!("cargo::rerun-if-changed=shell.c");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let executable = out.join("quickjs");
    if cfg!(clippy) {
        // Nothing that is linted is run, and the C takes longer than all the lints.
        list_sources(&out, []);
        return fs::write(executable, []).expect("OUT_DIR is writable");
    }
    let sources = find_sources(&out);
    let compiler = compiler(&sources);
    let names = UNITS.map(|unit| format!("{unit}.c")).into_iter().chain(HEADERS_WITH_CODE.map(String::from));
    let shell = Path::new(env!("CARGO_MANIFEST_DIR")).join("shell.c");
    list_sources(&out, names.map(|name| sources.join(name)).chain([shell]));

    let mut instrumenter = Instrumenter::default();
    let assemblies = UNITS.map(|unit| {
        let assembly = out.join(format!("{unit}.s"));
        run(compiler.to_command().arg("-S").arg(sources.join(format!("{unit}.c"))).arg("-o").arg(&assembly));
        let plain = fs::read_to_string(&assembly).expect("the compiler wrote the assembly");
        fs::write(&assembly, instrumenter.instrument(&plain)).expect("OUT_DIR is writable");
        assembly
    });
    let edge_count = format!("-DEDGE_COUNT={}", instrumenter.edge_count());
    let mut link = compiler.to_command();
    link.args([&edge_count, "shell.c"]).args(assemblies).args(["-lm", "-lpthread", "-lrt", "-o"]).arg(executable);
    run(&mut link);
}

/// Writes the array that `SOURCES` is.
fn list_sources(out: &Path, files: impl IntoIterator<Item = PathBuf>) {
    let row = |file: PathBuf| format!("({:?}, include_str!({file:?})),", file.file_name().unwrap_or_default());
    let rows: String = files.into_iter().map(row).collect();
    fs::write(out.join("sources.rs"), format!("[{rows}]")).expect("OUT_DIR is writable");
}

/// `rquickjs-sys` copies the C source next to the library that it builds, and Cargo puts the folders of
/// a build dependency's libraries on this script's search path. `cargo check` leaves them off, and
/// then the newest among our neighbours is the one.
fn find_sources(out: &Path) -> PathBuf {
    let written = |folder: &PathBuf| folder.join("quickjs.bind.h").metadata().and_then(|file| file.modified()).ok();
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    let neighbours = fs::read_dir(out.join("../..")).into_iter().flatten().flatten().map(|it| it.path().join("out"));
    env::split_paths(&search_path)
        .chain(neighbours.max_by_key(written))
        .find(|folder| written(folder).is_some())
        .expect("cannot find the C source of rquickjs-sys: run `cargo clean -p rquickjs-sys`")
}

fn compiler(sources: &Path) -> cc::Tool {
    let mut build = cc::Build::new();
    build.include(sources).define("_GNU_SOURCE", None).warnings(false).debug(false).pic(false);
    // Level 1 halves the time that this script takes.
    build.opt_level(if env::var("PROFILE").is_ok_and(|profile| profile == "release") { 2 } else { 1 });
    for flag in ["-g1", "-UNDEBUG", "-funsigned-char", "-fPIE", "-pie", "-fno-lto", "-fcf-protection=none"] {
        build.flag(flag);
    }
    // A conditional move is a branch that coverage cannot see.
    build.flag_if_supported("-fno-if-conversion").flag_if_supported("-fno-if-conversion2");
    build.flag(format!("-ffile-prefix-map={}=quickjs", sources.display()));
    build.flag(format!("-ffile-prefix-map={}=.", env!("CARGO_MANIFEST_DIR")));
    build.get_compiler()
}

fn run(command: &mut Command) {
    let status = command.status().unwrap_or_else(|error| panic!("cannot run the C compiler: {error}"));
    assert!(status.success(), "the C compiler failed");
}
