//! Limits how many heavy calls run at once, so that they leave the cores to the campaigns.

use std::sync::{Condvar, Mutex};
use std::time::Duration;

use super::Problem;

const MAX_RUNNING: usize = 4;
const MAX_WAITING: usize = 16;
const PATIENCE: Duration = Duration::from_secs(30);

#[derive(Default)]
pub struct Gate {
    counts: Mutex<Counts>,
    freed: Condvar,
}

#[derive(Default)]
struct Counts {
    running: usize,
    waiting: usize,
}

/// A place inside, until it is dropped.
pub struct Pass<'a>(&'a Gate);

const UNPOISONED: &str = "counting does not panic";

impl Gate {
    pub fn enter(&self) -> Result<Pass<'_>, Problem> {
        let is_full = |counts: &mut Counts| counts.running == MAX_RUNNING;
        let mut counts = self.counts.lock().expect(UNPOISONED);
        if counts.waiting < MAX_WAITING {
            counts.waiting += 1;
            counts = self.freed.wait_timeout_while(counts, PATIENCE, is_full).expect(UNPOISONED).0;
            counts.waiting -= 1;
        }
        if is_full(&mut counts) {
            return Err(Problem::new(429, format!("{MAX_RUNNING} heavy calls are running already; try again soon")));
        }
        counts.running += 1;
        Ok(Pass(self))
    }
}

impl Drop for Pass<'_> {
    fn drop(&mut self) {
        self.0.counts.lock().expect(UNPOISONED).running -= 1;
        self.0.freed.notify_one();
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn some_run_some_wait_and_the_rest_are_refused() {
        let gate = Gate::default();
        let running: Vec<_> = (0..MAX_RUNNING).map(|_| gate.enter().unwrap()).collect();
        std::thread::scope(|threads| {
            let waiting: Vec<_> = (0..MAX_WAITING).map(|_| threads.spawn(|| gate.enter().is_ok())).collect();
            while gate.counts.lock().unwrap().waiting < MAX_WAITING {
                std::thread::sleep(Duration::from_millis(1));
            }
            assert_eq!(gate.enter().err().map(|problem| problem.status), Some(429));
            drop(running);
            assert!(waiting.into_iter().all(|thread| thread.join().unwrap()));
        });
    }
}
