//! Builds the shell: QuickJS-ng is compiled to assembly, marked for coverage, and linked with `shell.c`.

mod instrument;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs};

use instrument::Instrumenter;

const UNITS: [&str; 4] = ["quickjs", "libregexp", "libunicode", "dtoa"];

fn main() {
    println!("cargo::rerun-if-changed=shell.c");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let sources = find_sources();
    let compiler = compiler(&sources);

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
    link.args([&edge_count, "shell.c"])
        .args(assemblies)
        .args(["-lm", "-lpthread", "-lrt", "-o"])
        .arg(out.join("quickjs"));
    run(&mut link);
}

/// `rquickjs-sys` copies the C source next to the library that it builds, and Cargo puts the folders of
/// a build dependency's libraries on this script's search path.
fn find_sources() -> PathBuf {
    let search_path = env::var_os("LD_LIBRARY_PATH").unwrap_or_default();
    env::split_paths(&search_path)
        .find(|folder| folder.join("quickjs.bind.h").is_file())
        .expect("Cargo puts the output folder of rquickjs-sys on LD_LIBRARY_PATH")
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
    assert!(status.success(), "{command:?} failed");
}
