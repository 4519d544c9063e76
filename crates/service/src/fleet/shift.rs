//! One run of the campaign loop on a worker, from one feed.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use espalier_campaign::{Command, Entry, Event, Saved, Setup, Statistics};
use espalier_engine::Engine;
use espalier_fleet::Terms;
use espalier_generate::Config;
use espalier_generate::description::EngineDescription;

use super::permit::Permit;

/// What a worker has read of a feed, while no shift runs on it.
pub struct Assignment {
    pub terms: Terms,
    pub saved: Saved,
    /// The corpus and the findings are whole.
    pub is_ready: bool,
    /// What has come since.
    pub commands: Vec<Command>,
}

/// Each sample arrives with its own copy of a prelude, which may be far larger than itself.
#[derive(Default)]
pub struct Preludes(HashSet<Arc<str>>);

impl Preludes {
    pub fn share(&mut self, entry: &mut Entry) {
        let Some(prelude) = &mut entry.sample.prelude else { return };
        match self.0.get(prelude) {
            Some(known) => *prelude = known.clone(),
            None => drop(self.0.insert(prelude.clone())),
        }
    }
}

pub struct Shift {
    pub build: String,
    pub events: Receiver<Event>,
    /// Those that the campaign has yet to accept or refuse.
    pub revisions: VecDeque<u32>,
    permit: Permit,
    commands: Sender<Command>,
    thread: Option<JoinHandle<Result<Statistics, espalier_campaign::Error>>>,
}

impl Shift {
    /// The permit must allow the assignment's configuration.
    pub fn start(
        Assignment { terms, mut saved, commands: later, .. }: Assignment,
        engine: Engine,
        description: EngineDescription,
        permit: Permit,
        jobs: usize,
    ) -> Self {
        let Terms { build, config, oracles, aim, watch, .. } = terms;
        saved.findings.iter_mut().for_each(|finding| permit.restrict(finding));
        // Workers share the first runs of samples by taking them in different orders.
        fastrand::shuffle(&mut saved.corpus);
        let seed = fastrand::u64(..);
        let setup =
            Setup { engine, description, config, oracles, aim, jobs, seed, time: None, executions: None, saved };
        let ((commands, orders), (news, events)) = (mpsc::channel(), mpsc::channel());
        let thread = Some(thread::spawn(move || espalier_campaign::run(setup, orders, news)));
        let shift = Self { build, events, revisions: VecDeque::new(), permit, commands, thread };
        [Command::Watch(watch)].into_iter().chain(later).for_each(|command| shift.obey(command));
        shift
    }

    pub fn revise(&mut self, revision: u32, config: Box<Config>) -> Result<(), String> {
        self.permit.check(&config)?;
        self.revisions.push_back(revision);
        _ = self.commands.send(Command::Reconfigure(config));
        Ok(())
    }

    /// A configuration comes only by [`Self::revise`], where its flags are checked.
    pub fn obey(&self, mut command: Command) {
        match &mut command {
            Command::Add(entries) => fastrand::shuffle(entries),
            Command::Learn(events) => {
                for event in events {
                    if let Event::Found(finding) = event {
                        self.permit.restrict(finding);
                    }
                }
            }
            Command::Steer(_) | Command::Aim(_) | Command::Watch(_) => {}
            Command::Stop | Command::Reconfigure(_) | Command::Merge(..) => return,
        }
        _ = self.commands.send(command);
    }

    pub fn has_ended(&self) -> bool {
        self.thread.as_ref().is_none_or(JoinHandle::is_finished)
    }

    /// Its last events can still be read afterwards.
    pub fn stop(&mut self) -> Result<(), espalier_campaign::Error> {
        _ = self.commands.send(Command::Stop);
        let Some(thread) = self.thread.take() else { return Ok(()) };
        thread.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)).map(drop)
    }
}

impl Drop for Shift {
    fn drop(&mut self) {
        _ = self.commands.send(Command::Stop);
    }
}
