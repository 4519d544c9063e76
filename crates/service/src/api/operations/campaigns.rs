//! Campaigns as wholes, and watching them run.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Context, Operation, Page, Paging};
use crate::campaigns::{self, CampaignStatistics, CampaignStatus, Choices, Cores};
use crate::observer::{self, ObserverRequest, Timeline};
use crate::{Result, Scope};

/// Shows the server's budget of cores, and how many are in use.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetCores {}

impl Operation for GetCores {
    type Output = Cores;

    fn run(self, context: &Context) -> Result<Self::Output> {
        Ok(context.api.manager.cores())
    }
}

/// Lists the campaigns by name, with their states and figures.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ListCampaigns {
    #[serde(flatten)]
    pub paging: Paging,
}

impl Operation for ListCampaigns {
    type Output = Page<CampaignStatus>;

    fn run(self, context: &Context) -> Result<Self::Output> {
        self.paging.cut(context.api.manager.list(&context.scope)?)
    }
}

/// Makes a campaign, without starting it.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CreateCampaign {
    /// Letters, digits, `.`, `_` and `-`.
    pub name: String,
    #[serde(flatten)]
    pub choices: Choices,
    /// Becomes its first configuration.
    pub preset: Option<String>,
}

impl Operation for CreateCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.require_campaign(&self.name)?;
        campaigns::create(
            &Scope { campaign: self.name, ..context.scope.clone() },
            &self.choices,
            self.preset.as_deref(),
        )
    }
}

/// Shows a campaign's state, figures, goal and targets.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetCampaign {
    pub campaign: String,
}

impl Operation for GetCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.show(&context.scope)
    }
}

/// Changes a campaign's engine, jobs or oracles. A running one is started again with them.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ChangeCampaign {
    pub campaign: String,
    #[serde(flatten)]
    pub choices: Choices,
}

impl Operation for ChangeCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.choose(&context.scope, &self.choices)
    }
}

/// Starts or resumes a campaign, if the cores that it needs are free.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct StartCampaign {
    pub campaign: String,
}

impl Operation for StartCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.start(&context.scope)
    }
}

/// Pauses a campaign, and returns when all that it has found is saved.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct PauseCampaign {
    pub campaign: String,
}

impl Operation for PauseCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.pause(&context.scope)
    }
}

/// Makes a new campaign with this one's choices, configuration, targets, goal and samples.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct CloneCampaign {
    pub campaign: String,
    /// Of the clone.
    pub name: String,
}

impl Operation for CloneCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.require_campaign(&self.name)?;
        campaigns::clone(&context.scope, &self.name)
    }
}

/// Pauses a campaign and puts it away. It keeps all that it has.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ArchiveCampaign {
    pub campaign: String,
}

impl Operation for ArchiveCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        context.api.manager.archive(&context.scope)
    }
}

/// Takes a campaign out of the archive.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct RestoreCampaign {
    pub campaign: String,
}

impl Operation for RestoreCampaign {
    type Output = CampaignStatus;

    fn run(self, context: &Context) -> Result<Self::Output> {
        campaigns::set_archived(&context.scope, false)
    }
}

/// Shows a campaign's figures over time, and the yield of each mutator.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct GetStatistics {
    pub campaign: String,
}

impl Operation for GetStatistics {
    type Output = CampaignStatistics;

    fn run(self, context: &Context) -> Result<Self::Output> {
        campaigns::statistics(&context.scope)
    }
}

/// Shows what the executors have lately picked, changed and run. Reading turns the observer on for a few seconds.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReadObserver {
    pub campaign: String,
    #[serde(flatten)]
    pub request: ObserverRequest,
}

impl Operation for ReadObserver {
    type Output = Timeline;

    fn run(self, context: &Context) -> Result<Self::Output> {
        observer::read(&context.scope, &self.request)
    }
}
