//! Trying a draft against the campaign's configuration. That takes longer than a client waits, so it has a handle.

use std::thread;
use std::time::{Duration, Instant};

use espalier_service::access::Capability;
use espalier_service::api::operations::experiments;
use espalier_service::experiments::{Arm, Experiment, ExperimentRequest, State};
use schemars::JsonSchema;
use serde::Deserialize;

use super::campaigns::targets;
use super::config::Draft;
use crate::Client;
use crate::mcp::reply::{Reply, head, word};
use crate::mcp::tool::{Call, Effect, Failure};

const DEFAULT_SECONDS: u32 = 30;
/// Pi gives up on a call after 60 s.
const PATIENCE: Duration = Duration::from_secs(40);
const POLL_INTERVAL: Duration = Duration::from_millis(500);

/// Fuzz with draft settings and with the campaign's own, side by side from the same corpus. Returns an id.
#[derive(Deserialize, JsonSchema)]
pub struct StartExperiment {
    campaign: String,
    #[serde(flatten)]
    draft: Draft,
    /// Default 30
    seconds: Option<u32>,
}

impl Call for StartExperiment {
    const NAME: &str = "start_experiment";
    const NEEDS: Capability = Capability::Experiment;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, draft, seconds } = self;
        if draft.is_empty() {
            return Err(Failure::Arguments("give the `config` or the `preset` to try".into()));
        }
        let (candidate, seconds) = (draft.edit(&campaign, client)?, seconds.unwrap_or(DEFAULT_SECONDS));
        let request =
            ExperimentRequest { question: String::new(), baseline: None, candidate, seconds, jobs: None, seed: None };
        let number = client.call(experiments::StartExperiment { campaign, request })?.number;
        Ok(Reply::new(format!("Experiment {number} is running for {seconds} s. Call get_experiment with id={number}.")))
    }
}

/// Wait up to 40 s for an experiment, and compare its coverage, target progress and findings.
#[derive(Deserialize, JsonSchema)]
pub struct GetExperiment {
    campaign: String,
    id: u32,
}

impl Call for GetExperiment {
    const NAME: &str = "get_experiment";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let deadline = Instant::now() + PATIENCE;
        let Experiment { number, record } = loop {
            let experiment =
                client.call(experiments::GetExperiment { campaign: self.campaign.clone(), number: self.id })?;
            if experiment.record.state != State::Running || Instant::now() >= deadline {
                break experiment;
            }
            thread::sleep(POLL_INTERVAL);
        };
        let (state, ran, seconds) = (word(record.state), record.candidate.figures.seconds, record.seconds);
        let mut reply = Reply::new(format!("Experiment {number}: {state}, after {ran:.0} of {seconds} s."));
        reply.section("It failed:", "error", record.failure.unwrap_or_default());
        for (name, arm) in [("Baseline", record.baseline), ("Candidate", record.candidate)] {
            let Arm { figures, new_edges, only_edges, new_findings, .. } = &arm;
            reply.say(format!(
                "{name}: {new_edges} new edges, {only_edges} of them its own; {} new findings; \
                 {} executions, {:.0}% valid",
                new_findings.len(),
                figures.executions,
                100.0 * figures.valid_share,
            ));
            reply.data("targets", targets(&arm.targets));
        }
        let changes: String = record.changes.iter().map(ToString::to_string).collect();
        reply.section("What the candidate changes:", "diff", head(&changes, 20));
        reply.say(match record.state {
            State::Running => "Call again for the result.".into(),
            State::Failed => String::new(),
            _ => format!("A small difference may be chance. To propose it, call edit_config with experiment={number}."),
        });
        Ok(reply)
    }
}
