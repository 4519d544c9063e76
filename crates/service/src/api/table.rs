//! Every operation, with its route and the capability that it needs.

use std::sync::LazyLock;

use super::operations::*;
use super::{Method, Operation, Route};
use crate::access::Capability::{self, *};

pub fn routes() -> &'static [Route] {
    static ROUTES: LazyLock<Vec<Route>> = LazyLock::new(table);
    &ROUTES
}

fn table() -> Vec<Route> {
    vec![
        // Keys
        Route::new::<keys::GetMe>(Method::Get, "/me", None),
        get::<keys::ListRoles>("/roles", Keys),
        get::<keys::ListKeys>("/keys", Keys),
        post::<keys::CreateKey>("/keys", Keys),
        delete::<keys::RevokeKey>("/keys/{id}", Keys),
        get::<keys::ListActivity>("/activity", Read),
        // Campaigns
        get::<campaigns::GetCores>("/cores", Read),
        get::<campaigns::ListCampaigns>("/campaigns", Read),
        post::<campaigns::CreateCampaign>("/campaigns", Manage).heavy(),
        get::<campaigns::GetCampaign>("/campaigns/{campaign}", Read),
        patch::<campaigns::ChangeCampaign>("/campaigns/{campaign}", Manage),
        post::<campaigns::StartCampaign>("/campaigns/{campaign}/start", Manage),
        post::<campaigns::PauseCampaign>("/campaigns/{campaign}/pause", Manage),
        post::<campaigns::CloneCampaign>("/campaigns/{campaign}/clone", Manage),
        post::<campaigns::ArchiveCampaign>("/campaigns/{campaign}/archive", Manage),
        post::<campaigns::RestoreCampaign>("/campaigns/{campaign}/restore", Manage),
        get::<campaigns::GetStatistics>("/campaigns/{campaign}/statistics", Read),
        get::<campaigns::ReadObserver>("/campaigns/{campaign}/observer", Read),
        get::<workers::ListWorkers>("/campaigns/{campaign}/workers", Read),
        // Goal and notes
        get::<notebook::GetGoal>("/campaigns/{campaign}/goal", Read),
        put::<notebook::SetGoal>("/campaigns/{campaign}/goal", Steer),
        get::<notebook::ListNotes>("/campaigns/{campaign}/notes", Read),
        post::<notebook::AddNote>("/campaigns/{campaign}/notes", Curate),
        delete::<notebook::RemoveNote>("/campaigns/{campaign}/notes/{number}", Steer),
        // Targets
        get::<targets::GetTargets>("/campaigns/{campaign}/targets", Read),
        put::<targets::SetTargets>("/campaigns/{campaign}/targets", Steer).heavy(),
        post::<targets::AddTargets>("/campaigns/{campaign}/targets", Steer).heavy(),
        delete::<targets::RemoveTarget>("/campaigns/{campaign}/targets", Steer),
        // Experiments
        get::<experiments::ListExperiments>("/campaigns/{campaign}/experiments", Read),
        post::<experiments::StartExperiment>("/campaigns/{campaign}/experiments", Experiment).heavy(),
        get::<experiments::GetExperiment>("/campaigns/{campaign}/experiments/{number}", Read),
        post::<experiments::StopExperiment>("/campaigns/{campaign}/experiments/{number}/stop", Experiment),
        // Configuration
        get::<config::GetConfigSchema>("/config/schema", Read),
        get::<config::GetConfigDefaults>("/config/defaults", Read),
        get::<config::GetConfig>("/campaigns/{campaign}/config", Read),
        patch::<config::ChangeConfig>("/campaigns/{campaign}/config", Steer).heavy(),
        post::<config::DraftConfig>("/campaigns/{campaign}/config/draft", Read).unlogged(),
        post::<config::DiffConfigs>("/campaigns/{campaign}/config/diff", Read).unlogged(),
        post::<config::FitConfig>("/campaigns/{campaign}/config/fit", Run).unlogged().heavy(),
        get::<config::ListRevisions>("/campaigns/{campaign}/config/revisions", Read),
        // Presets
        get::<presets::ListPresets>("/presets", Read),
        get::<presets::GetPreset>("/presets/{name}", Read),
        put::<presets::SavePreset>("/presets/{name}", Curate),
        delete::<presets::RemovePreset>("/presets/{name}", Steer),
        get::<presets::DiffPreset>("/campaigns/{campaign}/presets/{name}/diff", Read),
        // Samples
        get::<samples::ListSamples>("/campaigns/{campaign}/samples", Read),
        get::<samples::FindRelated>("/campaigns/{campaign}/related", Read).heavy(),
        post::<samples::UploadSamples>("/campaigns/{campaign}/samples", Curate).heavy(),
        get::<samples::ExportSamples>("/campaigns/{campaign}/export", Read).heavy(),
        patch::<samples::AdjustSamples>("/campaigns/{campaign}/samples", Curate),
        post::<samples::DistillCorpus>("/campaigns/{campaign}/distill", Manage).heavy(),
        get::<samples::GetSample>("/campaigns/{campaign}/samples/{id}", Read),
        get::<samples::GetOutline>("/campaigns/{campaign}/samples/{id}/outline", Read),
        get::<samples::GetLineage>("/campaigns/{campaign}/samples/{id}/lineage", Read),
        // Plans
        get::<plans::GetPlan>("/campaigns/{campaign}/samples/{id}/plan", Read),
        put::<plans::SetPlan>("/campaigns/{campaign}/samples/{id}/plan", Steer),
        get::<plans::ListPlaces>("/campaigns/{campaign}/samples/{id}/places", Read),
        // Programs
        get::<programs::ListEngines>("/engines", Read),
        post::<programs::ParseProgram>("/syntax/ast", Read).unlogged().heavy(),
        post::<programs::PrintProgram>("/syntax/print", Read).unlogged().heavy(),
        post::<programs::PreviewPrograms>("/campaigns/{campaign}/preview", Run).unlogged().heavy(),
        post::<programs::RunProgram>("/campaigns/{campaign}/playground/run", Run).unlogged().heavy(),
        post::<programs::ReduceProgram>("/campaigns/{campaign}/playground/reduce", Run).unlogged().heavy(),
        // Research
        post::<research::GenerateSkill>("/campaigns/{campaign}/skills", Run).unlogged().heavy(),
        get::<research::GetJournal>("/campaigns/{campaign}/journal", Read),
        post::<research::AddJournalEntry>("/campaigns/{campaign}/journal", Experiment).unlogged(),
        // Coverage
        get::<coverage::GetCoverage>("/campaigns/{campaign}/coverage", Read).heavy(),
        get::<coverage::ListUnreached>("/campaigns/{campaign}/coverage/unreached", Read).heavy(),
        get::<coverage::GetLcov>("/campaigns/{campaign}/coverage/lcov", Read).heavy(),
        get::<coverage::GetAnnotatedSource>("/campaigns/{campaign}/coverage/source", Read).heavy(),
        get::<coverage::FindSamplesReaching>("/campaigns/{campaign}/coverage/samples", Run).heavy(),
        post::<coverage::DiffCoverage>("/campaigns/{campaign}/coverage/diff", Run).unlogged().heavy(),
        // Proposals and agents
        get::<proposals::ListProposals>("/campaigns/{campaign}/proposals", Read),
        post::<proposals::Propose>("/campaigns/{campaign}/proposals", Propose).heavy(),
        get::<proposals::GetProposal>("/campaigns/{campaign}/proposals/{number}", Read),
        post::<proposals::UndoProposal>("/campaigns/{campaign}/proposals/{number}/undo", Propose).heavy(),
        post::<proposals::AcceptProposal>("/campaigns/{campaign}/proposals/{number}/accept", Review).heavy(),
        post::<proposals::RejectProposal>("/campaigns/{campaign}/proposals/{number}/reject", Review),
        get::<tool_calls::ListToolCalls>("/tool-calls", Read),
        Route::new::<tool_calls::LogToolCall>(Method::Post, "/tool-calls", None).unlogged(),
        // Findings
        get::<findings::ListFindings>("/campaigns/{campaign}/findings", Findings),
        get::<findings::GetFinding>("/campaigns/{campaign}/findings/{id}", Findings),
        get::<findings::GetFindingReport>("/campaigns/{campaign}/findings/{id}/report", Findings).heavy(),
        put::<findings::SetFindingStatus>("/campaigns/{campaign}/findings/{id}/status", Triage),
        post::<findings::AddFindingNote>("/campaigns/{campaign}/findings/{id}/notes", Triage),
        post::<findings::MergeFindings>("/campaigns/{campaign}/findings/{id}/merge", Triage),
        post::<findings::SplitFinding>("/campaigns/{campaign}/findings/{id}/split", Triage),
        post::<findings::ReduceFinding>("/campaigns/{campaign}/findings/{id}/reduce", Triage).heavy(),
        post::<findings::RecheckFinding>("/campaigns/{campaign}/findings/{id}/recheck", Triage).heavy(),
    ]
}

fn get<O: Operation>(path: &'static str, needs: Capability) -> Route {
    Route::new::<O>(Method::Get, path, Some(needs))
}

fn post<O: Operation>(path: &'static str, needs: Capability) -> Route {
    Route::new::<O>(Method::Post, path, Some(needs))
}

fn put<O: Operation>(path: &'static str, needs: Capability) -> Route {
    Route::new::<O>(Method::Put, path, Some(needs))
}

fn patch<O: Operation>(path: &'static str, needs: Capability) -> Route {
    Route::new::<O>(Method::Patch, path, Some(needs))
}

fn delete<O: Operation>(path: &'static str, needs: Capability) -> Route {
    Route::new::<O>(Method::Delete, path, Some(needs))
}
