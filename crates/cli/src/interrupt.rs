//! Ctrl-C and its kin.

use std::io;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use signal_hook::consts::{SIGINT, SIGTERM};
use signal_hook::iterator::Signals;
use signal_hook::low_level::emulate_default_handler;

/// `timeout` and some shells deliver one request as two signals.
const SAME_REQUEST: Duration = Duration::from_millis(500);

/// The first signal raises the flag, and a later one ends the process.
pub fn flag() -> io::Result<&'static AtomicBool> {
    static RAISED: AtomicBool = AtomicBool::new(false);
    let mut signals = Signals::new([SIGINT, SIGTERM])?;
    std::thread::spawn(move || {
        let mut first = None;
        for signal in &mut signals {
            RAISED.store(true, Ordering::Relaxed);
            if first.get_or_insert_with(Instant::now).elapsed() > SAME_REQUEST {
                let _ = emulate_default_handler(signal);
            }
        }
    });
    Ok(&RAISED)
}
