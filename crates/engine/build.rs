//! Builds the library that is preloaded into engines.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=preload");
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut compiler = cc::Build::new().opt_level(2).debug(false).pic(true).get_compiler().to_command();
    compiler.args(["-shared", "-fvisibility=hidden", "-Wno-unused-parameter", "-Wl,-z,now"]);
    compiler.args(["preload/breakpoints.c", "preload/requests.c", "preload/signals.c", "-ldl", "-o"]);
    let status = compiler.arg(out.join("preload.so")).status().expect("a C compiler is installed");
    assert!(status.success(), "the C compiler failed");
}
