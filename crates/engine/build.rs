//! Builds the libraries that are preloaded into engines.

use std::env;
use std::path::PathBuf;

fn main() {
    println!("cargo::rerun-if-changed=preload");
    build("preload.so", &["preload/breakpoints.c", "preload/requests.c", "preload/signals.c", "-ldl"]);
    // With an unwinder of its own, as none can be loaded once the engine has gone wrong.
    build("stack.so", &["preload/stack.c", "-static-libgcc"]);
}

fn build(library: &str, inputs: &[&str]) {
    let out = PathBuf::from(env::var_os("OUT_DIR").expect("Cargo sets OUT_DIR"));
    let mut compiler = cc::Build::new().opt_level(2).debug(false).pic(true).get_compiler().to_command();
    compiler.args(["-shared", "-fvisibility=hidden", "-Wno-unused-parameter", "-Wl,-z,now"]);
    let status = compiler.args(inputs).arg("-o").arg(out.join(library)).status().expect("a C compiler is installed");
    assert!(status.success(), "the C compiler failed");
}
