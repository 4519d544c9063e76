//! QuickJS-ng as an instrumented shell, ready to embed.

/// An executable that speaks REPRL, with assertions, edge coverage and line tables.
pub static EXECUTABLE: &[u8] = include_bytes!(concat!(env!("OUT_DIR"), "/quickjs"));

/// That of QuickJS-ng in the `rquickjs-sys` that the workspace pins.
pub const VERSION: &str = "0.18.0";

/// The files that hold its code, by name, so that coverage can be shown in them.
pub static SOURCES: &[(&str, &str)] = &include!(concat!(env!("OUT_DIR"), "/sources.rs"));
