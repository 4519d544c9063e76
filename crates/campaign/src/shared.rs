//! What the jobs of a campaign have in common.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::mpsc::Sender;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use espalier_engine::Engine;

use crate::corpus::{Corpus, Hits};
use crate::counters::Counters;
use crate::findings::Findings;
use crate::protocol::{Event, Oracles, Origin, Sample, Saved, Watch};
use crate::settings::Settings;

/// No lock is held while a script runs, and none while another is taken.
pub struct Shared {
    pub engine: Engine,
    pub oracles: Oracles,
    pub jobs: usize,
    pub events: Events,
    pub counters: Counters,
    pub hits: Arc<Hits>,
    /// Also ends the scripts that are running.
    pub stopping: Arc<AtomicBool>,
    pub settings: Lock<Arc<Settings>>,
    pub watch: Lock<Arc<Watch>>,
    /// Stored samples that wait for the oracles, the imports last and so first to be taken.
    pub unexamined: Lock<Vec<Arc<Sample>>>,
    pub corpus: Lock<Corpus>,
    pub findings: Lock<Findings>,
}

impl Shared {
    pub fn new(
        engine: Engine,
        oracles: Oracles,
        jobs: usize,
        settings: Settings,
        saved: Saved,
        executions: Option<u64>,
        events: &Events,
    ) -> Self {
        let hits = Arc::new(Hits::new(settings.edge_count));
        let mut corpus = Corpus::new(hits.clone(), settings.aim.clone(), events.clone());
        corpus.restore(saved.corpus);
        let mut unexamined: Vec<_> = corpus.samples().filter(|_| !oracles.kinds.is_empty()).cloned().collect();
        unexamined.sort_by_key(|sample| sample.origin == Origin::Imported);
        let findings = Findings::new(saved.findings, settings.triage.clone(), events.clone());
        Self {
            engine,
            oracles,
            jobs,
            events: events.clone(),
            watch: Lock(Mutex::default()),
            counters: Counters::new(executions),
            hits,
            stopping: Arc::default(),
            settings: Lock(Mutex::new(Arc::new(settings))),
            unexamined: Lock(Mutex::new(unexamined)),
            corpus: Lock(Mutex::new(corpus)),
            findings: Lock(Mutex::new(findings)),
        }
    }

    pub fn is_stopping(&self) -> bool {
        self.stopping.load(Relaxed)
    }

    /// Stops the campaign when the guard's thread ends, whether by a limit, an error or a panic.
    pub fn stop_on_drop(&self) -> impl Drop {
        struct Guard<'a>(&'a AtomicBool);
        impl Drop for Guard<'_> {
            fn drop(&mut self) {
                self.0.store(true, Relaxed);
            }
        }
        Guard(&self.stopping)
    }
}

/// Ignores poisoning, so that the first panic is the only one: it stops the campaign and is raised again from there.
pub struct Lock<T>(Mutex<T>);

impl<T> Lock<T> {
    pub fn lock(&self) -> MutexGuard<'_, T> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

/// Sending never waits. A change and its event happen under one lock, which keeps the events in order.
#[derive(Clone)]
pub struct Events(pub Sender<Event>);

impl Events {
    pub fn send(&self, event: Event) {
        // A caller that no longer listens still ends the campaign by its limits or by a command.
        _ = self.0.send(event);
    }
}
