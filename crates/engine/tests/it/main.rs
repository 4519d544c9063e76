//! Real engine processes: the built-in QuickJS, and a shell that does whatever a test asks of it.

mod builtin;
mod discover;
mod edges;
mod profiles;
mod puppet;
mod shells;
mod signatures;
mod source_maps;
mod stock;

use std::time::Duration;

use espalier_engine::{Confinement, Engine, Executor, Limits, Registration};

/// For scripts that are expected to end.
const PATIENCE: Duration = Duration::from_secs(30);

fn engine(registration: &Registration) -> Engine {
    Engine::new(registration, Confinement::Confined).unwrap()
}

fn executor(registration: &Registration) -> Executor {
    Executor::new(&engine(registration), Limits::default()).unwrap()
}
