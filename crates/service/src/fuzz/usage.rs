//! What this process and its engines have cost, from `/proc`.

use std::fs;

use serde::{Deserialize, Serialize};

#[derive(Debug, Serialize, Deserialize)]
pub struct Usage {
    /// Espalier's own, on all threads.
    pub cpu_seconds: f64,
    /// Of the engine processes that have ended.
    pub engine_cpu_seconds: f64,
    /// Espalier's own.
    pub peak_rss_bytes: u64,
}

impl Usage {
    pub fn so_far() -> Option<Self> {
        let stat = fs::read_to_string("/proc/self/stat").ok()?;
        // The twelfth to fifteenth fields after the name: user and system time, then the same of children.
        let mut ticks = stat.rsplit_once(')')?.1.split_whitespace().skip(11).map(|field| field.parse::<f64>().ok());
        let mut seconds = || Some((ticks.next()?? + ticks.next()??) / rustix::param::clock_ticks_per_second() as f64);
        let status = fs::read_to_string("/proc/self/status").ok()?;
        let kilobytes: u64 = status.split_once("VmHWM:")?.1.split_whitespace().next()?.parse().ok()?;
        Some(Self { cpu_seconds: seconds()?, engine_cpu_seconds: seconds()?, peak_rss_bytes: kilobytes << 10 })
    }
}
