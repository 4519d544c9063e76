//! Times the REST API on a large corpus while a campaign runs, and what an open observer costs that campaign.

use std::io::{BufRead, BufReader, Read};
use std::path::PathBuf;
use std::process::{Child, Stdio};
use std::thread::sleep;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use rustix::process::{Pid, Signal, kill_process};
use serde_json::Value;

use crate::bench_steering::{fill, on_quickjs};
use crate::product::{Product, json_of};

const CAMPAIGN: &str = "/campaigns/default";
/// Reading turns the observer on for a few seconds, which must pass before the campaign counts as unwatched.
const WATCH_LAPSE: Duration = Duration::from_secs(10);

/// Below the campaign. `{id}` is a sample and `{offset}` a position in the corpus, and both differ from call to call.
const CALLS: [&str; 12] = [
    "",
    "/statistics",
    "/config",
    "/findings",
    "/samples",
    "/samples?offset={offset}",
    "/samples?origin=mutated",
    "/samples/{id}",
    "/samples/{id}/lineage",
    "/samples/{id}/plan",
    "/samples?selector=Loop",
    "/coverage",
];

#[derive(clap::Args)]
pub struct Options {
    /// It is filled if it does not exist, and kept, so that the panel can be timed on it
    #[arg(long, value_name = "DIR", default_value = "target/bench-server")]
    workspace: PathBuf,
    /// How many generated samples it is filled with; 100,000 take about 1 GB
    #[arg(long, value_name = "N", default_value_t = 100_000)]
    samples: usize,
    /// How often each call is made
    #[arg(long, value_name = "N", default_value_t = 200, value_parser = clap::value_parser!(u64).range(1..))]
    calls: u64,
    /// How often the campaign's speed is taken without the observer and with it
    #[arg(long, value_name = "N", default_value_t = 10)]
    rounds: usize,
    /// How long each of those takes
    #[arg(long, default_value = "10s", value_parser = humantime::parse_duration)]
    time: Duration,
}

pub fn run(options: &Options) -> Result<()> {
    let espalier = Product::build()?;
    if !options.workspace.exists() {
        fill(&options.workspace, &mut on_quickjs()?.1, options.samples)?;
    }
    let server = Server::start(&espalier, options)?;
    server.post("/start")?;
    let figures = loop {
        sleep(Duration::from_secs(1));
        let status = server.get("")?;
        ensure!(status["state"] != "failed", "the campaign failed: {}", status["failure"]);
        if status["figures"]["speed"].as_f64() > Some(0.0) && status["figures"]["unmeasured"] == 0 {
            break status["figures"].clone();
        }
    };
    let corpus = figures["corpus"].as_u64().context("there is no count of the corpus")?;
    println!("With {corpus} samples and one job running, in ms:\n   p50    p95");
    time_calls(&server, corpus, options.calls)?;

    let mut costs = Vec::new();
    for _ in 0..options.rounds {
        sleep(WATCH_LAPSE);
        let unwatched = server.speed(|| {
            sleep(options.time);
            Ok(())
        })?;
        let watched = server.speed(|| server.watch(options.time))?;
        println!("{unwatched:>6.0} executions a second, and {watched:.0} with an open observer");
        costs.push(100.0 * (1.0 - watched / unwatched));
    }
    costs.sort_by(f64::total_cmp);
    if let (Some(least), Some(most)) = (costs.first(), costs.last()) {
        println!("The observer costs {:.1}% at the median, from {least:.1}% to {most:.1}%", costs[costs.len() / 2]);
    }
    Ok(())
}

fn time_calls(server: &Server, corpus: u64, calls: u64) -> Result<()> {
    let place = |call: u64| {
        let offset = call * corpus / calls;
        let page = server.get(&format!("/samples?limit=1&offset={offset}"))?;
        anyhow::Ok((offset.to_string(), page["items"][0]["id"].as_str().context("a page is empty")?.to_owned()))
    };
    let places = (0..calls).map(place).collect::<Result<Vec<_>>>()?;
    for template in CALLS {
        let time = |(offset, id): &(String, String)| {
            let started = Instant::now();
            let mut body = server.open(&template.replace("{offset}", offset).replace("{id}", id))?;
            std::io::copy(&mut body, &mut std::io::sink())?;
            anyhow::Ok(started.elapsed().as_secs_f64() * 1000.0)
        };
        let mut times = places.iter().map(time).collect::<Result<Vec<_>>>()?;
        times.sort_by(f64::total_cmp);
        println!("{:>6.1} {:>6.1} {CAMPAIGN}{template}", times[times.len() / 2], times[times.len() * 95 / 100]);
    }
    Ok(())
}

/// Dropping it pauses the campaign and ends the process.
struct Server {
    process: Child,
    agent: ureq::Agent,
    campaign_url: String,
    bearer: String,
}

impl Server {
    fn start(espalier: &Product, options: &Options) -> Result<Self> {
        let issued = json_of(&mut espalier.command(&options.workspace, ["key", "create", "benchmark"]))?;
        let bearer = format!("Bearer {}", issued["key"].as_str().context("there is no key")?);
        let mut serve = espalier.command(&options.workspace, ["serve", "--listen", "127.0.0.1:0"]);
        let mut process = serve.stdout(Stdio::piped()).spawn()?;
        let said = process.stdout.take().and_then(|stdout| BufReader::new(stdout).lines().next());
        let listening: Value = serde_json::from_str(&said.context("the server said nothing")??)?;
        let url = listening["url"].as_str().context("the server did not start")?;
        let agent = ureq::Agent::config_builder().proxy(None).build().new_agent();
        Ok(Self { process, agent, campaign_url: format!("{url}/api/v1{CAMPAIGN}"), bearer })
    }

    fn open(&self, path: &str) -> Result<impl Read + use<>> {
        let request = self.agent.get(format!("{}{path}", self.campaign_url)).header("authorization", &self.bearer);
        Ok(request.call().with_context(|| format!("GET {CAMPAIGN}{path}"))?.into_body().into_reader())
    }

    fn get(&self, path: &str) -> Result<Value> {
        Ok(serde_json::from_reader(BufReader::new(self.open(path)?))?)
    }

    fn post(&self, path: &str) -> Result<()> {
        self.agent.post(format!("{}{path}", self.campaign_url)).header("authorization", &self.bearer).send_empty()?;
        Ok(())
    }

    /// Takes the observer's events for so long.
    fn watch(&self, time: Duration) -> Result<()> {
        let (started, lines) = (Instant::now(), BufReader::new(self.open("/observer/events")?).lines());
        Ok(lines.take_while(|_| started.elapsed() < time).try_for_each(|line| line.map(drop))?)
    }

    /// The campaign's executions a second, by its own clock, while something else is done.
    fn speed(&self, meanwhile: impl FnOnce() -> Result<()>) -> Result<f64> {
        let before = self.get("")?;
        meanwhile()?;
        let after = self.get("")?;
        let gain = |name| Some(after["figures"][name].as_f64()? - before["figures"][name].as_f64()?);
        gain("executions").zip(gain("seconds")).map(|(runs, seconds)| runs / seconds).context("there are no figures")
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.post("/pause");
        let _ = kill_process(Pid::from_child(&self.process), Signal::TERM);
        let _ = self.process.wait();
    }
}
