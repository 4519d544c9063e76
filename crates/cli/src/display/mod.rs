//! All that a user sees.

mod campaign;
mod chart;
mod engines;
mod format;
mod import;
mod live;
mod output;
mod programs;

pub use live::Live;
pub use output::{Output, Show, note};
