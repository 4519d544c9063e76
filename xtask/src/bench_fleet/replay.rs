//! Records a real worker's reports, and has many connections send them to a server on one core.

use std::fs;
use std::path::Path;
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use espalier_campaign::{Event, Sample};
use espalier_fleet::{Broker, BrokerOptions, Link, Reader, Report};

use super::{CAMPAIGN, PATIENCE, Process, Rig, SETTLING};

const TICK: Duration = Duration::from_millis(10);

pub struct Recording {
    /// Each with the time at which it came.
    reports: Vec<(Duration, Report)>,
    time: Duration,
}

fn connect(rig: &Rig) -> Result<Broker> {
    Ok(Broker::connect(&BrokerOptions { url: rig.url.clone(), ..BrokerOptions::default() }, |_| ())?)
}

pub fn record(rig: &Rig, time: Duration) -> Result<Recording> {
    let broker = connect(rig)?;
    let (mut reader, mut link) = (Reader::reports(&broker, CAMPAIGN), Link::open(&broker, CAMPAIGN));
    let (mut reports, mut sent, mut received, mut corpus) = (Vec::new(), 0, 0, 0);
    let started = Instant::now() + SETTLING;
    while Instant::now() < started + time {
        sleep(TICK);
        let (parcels, notes) = (reader.take(), link.notes().iter().map(|note| note.bytes.len()).sum::<usize>());
        if Instant::now() < started {
            corpus += notes;
            continue;
        }
        received += notes;
        for parcel in parcels {
            sent += parcel.bytes.len();
            reports.push((started.elapsed(), parcel.open()?));
        }
    }
    let recording = Recording { reports, time };
    ensure!(!recording.reports.is_empty(), "the worker has sent nothing");
    let rate = |count: usize| count as f64 / time.as_secs_f64();
    println!(
        "A real worker gets about {} kB when it joins. Each second it sends {:.1} kB with {:.1} samples, and gets {:.1} kB",
        corpus / 1000,
        rate(sent) / 1000.0,
        rate(recording.samples()),
        rate(received) / 1000.0
    );
    Ok(recording)
}

impl Recording {
    fn samples(&self) -> usize {
        let events = self.reports.iter().flat_map(|(_, report)| &report.batches).flat_map(|batch| &batch.events);
        events.filter(|event| matches!(event, Event::Kept { .. })).count()
    }
}

pub fn run(rig: &Rig, workspace: &Path, recording: &Recording, counts: &[usize]) -> Result<()> {
    for &count in counts {
        // Real workers hear of each other's samples, so the truth is between the two.
        for (is_distinct, samples) in [(false, "the same samples"), (true, "samples of their own")] {
            let server = rig.server(&rig.copy(workspace, &format!("replay-{count}-{is_distinct}"))?, "0")?;
            let mut actors = (0..count).map(|_| Actor::new(rig)).collect::<Result<Vec<_>>>()?;
            await_actors(&mut actors, |actor| actor.has_feed)?;
            sleep(SETTLING);
            actors.iter_mut().for_each(Actor::listen);

            let (started, used) = (Instant::now(), cpu_time(&server)?);
            while actors.iter().any(|actor| actor.sent.len() < recording.reports.len()) {
                for (index, actor) in actors.iter_mut().enumerate() {
                    let offset = Duration::from_secs(1).mul_f64(index as f64 / count as f64);
                    let next = recording.reports.get(actor.sent.len());
                    if let Some((_, report)) = next.filter(|(time, _)| *time + offset <= started.elapsed()) {
                        actor.send(report.clone(), is_distinct);
                    }
                    actor.listen();
                }
                sleep(TICK);
            }
            let answered = await_actors(&mut actors, |actor| actor.delays.len() == actor.sent.len());
            let used = cpu_time(&server)? - used;
            let mut delays: Vec<_> = actors.iter().flat_map(|actor| &actor.delays).collect();
            delays.sort();
            let (longest, load) = (delays.last().context("there was no receipt")?, used / recording.time.as_secs_f64());
            println!(
                "{count} workers with {samples}: {} of {} reports are answered, after {:.2?} at the median and \
                 {longest:.2?} at most",
                delays.len(),
                count * recording.reports.len(),
                delays[delays.len() / 2]
            );
            if answered.is_ok() {
                println!(
                    "    That takes {:.0}% of a core, which would be full at {:.0} workers or {:.0} samples a second",
                    100.0 * load,
                    count as f64 / load,
                    (count * recording.samples()) as f64 / used
                );
            }
        }
    }
    Ok(())
}

/// A simulated worker, with a connection of its own.
struct Actor {
    link: Link,
    has_feed: bool,
    sent: Vec<Instant>,
    delays: Vec<Duration>,
}

impl Actor {
    fn new(rig: &Rig) -> Result<Self> {
        Ok(Self { link: Link::open(&connect(rig)?, CAMPAIGN), has_feed: false, sent: Vec::new(), delays: Vec::new() })
    }

    fn send(&mut self, mut report: Report, is_distinct: bool) {
        let session = self.link.session();
        (report.serial, report.status.name) = (self.sent.len() as u64, session.into());
        for batch in &mut report.batches {
            batch.session = session.into();
            for event in batch.events.iter_mut().filter(|_| is_distinct) {
                if let Event::Kept { entry, .. } = event {
                    let Sample { origin, source, prelude, .. } = &entry.sample;
                    let own = Sample::new(*origin, format!("{source}// {session}").into(), prelude.clone());
                    (entry.sample.id, entry.sample.source) = (own.id, own.source);
                }
            }
        }
        self.link.send(&report);
        self.sent.push(Instant::now());
    }

    fn listen(&mut self) {
        self.has_feed |= !self.link.notes().is_empty();
        let answered = self.link.receipts().into_iter().filter(|it| it.reason.is_none()).filter_map(|it| it.serial);
        self.delays.extend(answered.map(|serial| self.sent[serial as usize].elapsed()));
    }
}

fn await_actors(actors: &mut [Actor], is_done: impl Fn(&Actor) -> bool) -> Result<()> {
    let started = Instant::now();
    while !actors.iter().all(&is_done) {
        ensure!(started.elapsed() < PATIENCE, "the server does not answer");
        sleep(TICK);
        actors.iter_mut().for_each(Actor::listen);
    }
    Ok(())
}

/// Of all its threads, in seconds.
fn cpu_time(process: &Process) -> Result<f64> {
    let stat = fs::read_to_string(format!("/proc/{}/stat", process.0.id()))?;
    // User and system time are the twelfth and thirteenth fields after the name.
    let ticks = stat.rsplit(')').next().unwrap_or_default().split_whitespace().skip(11).take(2).map(str::parse::<f64>);
    Ok(ticks.sum::<Result<f64, _>>()? / rustix::param::clock_ticks_per_second() as f64)
}
