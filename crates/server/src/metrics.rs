//! The figures of the campaigns that a key may see, for Prometheus.

use std::fmt;
use std::sync::Arc;

use axum::Extension;
use axum::extract::State;
use axum::http::header::CONTENT_TYPE;
use axum::response::IntoResponse;
use espalier_service::access::Capability;
use espalier_service::api::{Api, Problem};
use espalier_service::campaigns::{self, CampaignStatus};
use espalier_service::keys::Key;
use prometheus_client::collector::Collector;
use prometheus_client::encoding::{DescriptorEncoder, EncodeMetric, text};
use prometheus_client::metrics::MetricType::{self, Counter, Gauge};
use prometheus_client::metrics::counter::ConstCounter;
use prometheus_client::metrics::gauge::ConstGauge;
use prometheus_client::registry::Registry;

use crate::problem::{Refusal, blocking};

pub const PATH: &str = "/metrics";
pub const NEEDS: Capability = Capability::Read;
pub const MEDIA_TYPE: &str = "application/openmetrics-text; version=1.0.0; charset=utf-8";

/// A name, what it counts, its type, and how to read it.
type Metric = (&'static str, &'static str, MetricType, fn(&CampaignStatus) -> u64);

const METRICS: [Metric; 9] = [
    ("running_jobs", "Engines that are fuzzing", Gauge, running_jobs),
    ("failed", "1 if the campaign stopped by itself", Gauge, |it| (it.state == campaigns::State::Failed).into()),
    ("executions", "Scripts that an engine ran", Counter, |it| it.figures.executions),
    ("new_samples", "Programs that were generated or mutated", Counter, |it| it.figures.new_samples),
    ("valid_samples", "New samples that ran without an exception", Counter, |it| it.figures.valid),
    ("edges", "Edges that the corpus reaches", Gauge, |it| it.figures.edges),
    ("engine_edges", "Edges that the engine has", Gauge, |it| it.figures.engine_edges),
    ("corpus_samples", "Samples in the active corpus", Gauge, |it| it.figures.corpus),
    ("findings", "Distinct findings", Gauge, |it| it.figures.findings),
];

fn running_jobs(campaign: &CampaignStatus) -> u64 {
    let is_running = matches!(campaign.state, campaigns::State::Running | campaigns::State::External);
    if is_running { campaign.jobs.into() } else { 0 }
}

pub async fn scrape(State(api): State<Arc<Api>>, Extension(key): Extension<Key>) -> Result<impl IntoResponse, Refusal> {
    let write = move || {
        let campaigns = api.manager.list(&api.authorise(&key, Some(NEEDS), None)?.scope)?;
        let (mut registry, mut page) = (Registry::with_prefix("espalier"), String::new());
        registry.register_collector(Box::new(Campaigns(campaigns)));
        text::encode(&mut page, &registry).map_err(Problem::internal)?;
        Ok(page)
    };
    Ok(([(CONTENT_TYPE, MEDIA_TYPE)], blocking(write).await?))
}

#[derive(Debug)]
struct Campaigns(Vec<CampaignStatus>);

impl Collector for Campaigns {
    fn encode(&self, mut encoder: DescriptorEncoder) -> fmt::Result {
        for (name, help, kind, read) in METRICS {
            let mut family = encoder.encode_descriptor(name, help, None, kind)?;
            for campaign in &self.0 {
                // The encoder escapes nothing, and the command line takes any name.
                let name = campaign.name.replace('\\', r"\\").replace('"', r#"\""#).replace('\n', r"\n");
                let labels = [("campaign", name)];
                let series = family.encode_family(&labels)?;
                match kind {
                    Counter => ConstCounter::new(read(campaign)).encode(series)?,
                    _ => ConstGauge::new(read(campaign)).encode(series)?,
                }
            }
        }
        Ok(())
    }
}
