//! Reading, fitting, previewing and saving configurations. None of it changes a campaign.

use espalier_service::Source;
use espalier_service::access::Capability;
use espalier_service::api::operations::keys::GetMe;
use espalier_service::api::operations::programs::PreviewPrograms;
use espalier_service::api::operations::{config, presets};
use espalier_service::config::fit::Closeness;
use espalier_service::config::{Config, Edit};
use espalier_service::preview::Subject as Parent;
use schemars::JsonSchema;
use serde::Deserialize;

use super::programs::Subject;
use super::samples::mutations;
use super::{Detail, LISTED};
use crate::Client;
use crate::mcp::reply::{Reply, head, lines, tally};
use crate::mcp::tool::{Call, Effect, Failure};

/// The mix of nodes is taken from at least this many programs.
const MIXED_PROGRAMS: u32 = 20;
const COMMONEST_KINDS: usize = 25;

// Settings that are laid over a configuration. A doc comment here would pass for that of a tool.
#[derive(Deserialize, JsonSchema)]
pub struct Draft {
    /// A preset to apply first
    preset: Option<String>,
    /// TOML settings to add, e.g. `nodes.ClassDeclaration.weight = 5`
    config: Option<String>,
}

impl Draft {
    pub fn is_empty(&self) -> bool {
        self.preset.is_none() && self.config.is_none()
    }

    pub fn over(&self, base: Config, client: &Client) -> Result<Config, Failure> {
        let preset = self.preset.clone().map(|name| client.call(presets::GetPreset { name })).transpose()?;
        let unfit =
            |error| Failure::Other(format!("`config`: {error}. Write TOML; describe_node lists a node's keys."));
        let settings = self.config.as_deref().map(Config::parse).transpose().map_err(unfit)?;
        let mut layers = preset.map(|preset| preset.value.value.config).into_iter().chain(settings);
        layers.try_fold(base, |config, layer| config.merge(&layer)).map_err(Failure::other)
    }

    pub fn edit(&self, campaign: &str, client: &Client) -> Result<Edit, Failure> {
        Ok(replacement(&self.over(in_force(campaign, client)?.1, client)?))
    }
}

/// With its revision.
pub fn in_force(campaign: &str, client: &Client) -> Result<(u32, Config), Failure> {
    let shown = client.call(config::GetConfig { campaign: campaign.into(), engine: None })?.value;
    Ok((shown.revision, shown.config))
}

pub fn replacement(config: &Config) -> Edit {
    Edit::Apply(Source { name: "config".into(), text: config.to_toml() })
}

/// List a node type's configuration keys, what may stand in its fields, and the default weights.
#[derive(Deserialize, JsonSchema)]
pub struct DescribeNode {
    /// A Babel type such as ClassDeclaration, or a group such as Loop
    node: String,
}

impl Call for DescribeNode {
    const NAME: &str = "describe_node";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let mut reply = Reply::new(
            "`weight` multiplies how often the node is generated; 0 is never. A table is the whole list of choices, \
             with weights. `count` is a list's length, `none` a field's absence, and a flag takes a probability. \
             `mutations = { KEY = weight }` says which keys of an existing node may change. The defaults:",
        );
        reply.say(client.call(config::GetConfigDefaults { kinds: Some(self.node) })?.to_toml());
        Ok(reply)
    }
}

/// Read the campaign's configuration and list the presets, or read one preset.
#[derive(Deserialize, JsonSchema)]
pub struct GetConfig {
    campaign: String,
    preset: Option<String>,
}

impl Call for GetConfig {
    const NAME: &str = "get_config";
    const NEEDS: Capability = Capability::Read;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let mut reply = Reply::default();
        if let Some(name) = self.preset {
            reply.section("The preset:", "toml", client.call(presets::GetPreset { name })?.value.toml);
            return Ok(reply);
        }
        let shown = client.call(config::GetConfig { campaign: self.campaign, engine: None })?;
        reply.say(format!("Revision {}. Whatever is not set has its default.", shown.value.revision));
        reply.data("toml", shown.toml);
        let presets = client.call(presets::ListPresets { paging: LISTED })?.items;
        reply.section("Presets:", "presets", lines(presets, |it| format!("{}: {}", it.name, it.description)));
        let off: Vec<_> = shown.value.switched_off.into_iter().map(|off| off.name).collect();
        reply.section("Never generated, for the engine's sake or the configuration's:", "names", off.join(", "));
        Ok(reply)
    }
}

/// Fit a configuration that generates programs like this one, and save it as a preset.
#[derive(Deserialize, JsonSchema)]
pub struct FitConfig {
    #[serde(flatten)]
    subject: Subject,
    /// The preset's name. Without it, only show the beginning
    save_as: Option<String>,
}

impl Call for FitConfig {
    const NAME: &str = "fit_config";
    const NEEDS: Capability = Capability::Run;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let samples = vec![self.subject.load(client)?.source];
        let fitted = client.call(config::FitConfig { campaign: self.subject.campaign, samples, engine: None })?;
        let figures = |it: Closeness| format!("{:.0}% (distance {:.2})", 100.0 * it.covered, it.distance);
        let (own, default) = (figures(fitted.value.closeness), figures(fitted.value.default_closeness));
        let mut reply =
            Reply::new(format!("Its programs cover {own} of the sample's nestings; the default's {default}."));
        match self.save_as {
            Some(name) => {
                save(&name, "Fitted to a sample".into(), &fitted.value.config, client)?;
                reply.say(format!(
                    "Preset {name} is saved. Give it as `preset` to preview, save_preset or edit_config."
                ));
            }
            None => reply.say("To use it, call again with `save_as`."),
        }
        reply.data("toml", head(&fitted.toml, 30));
        Ok(reply)
    }
}

/// Generate programs with draft settings, or variants of a sample under a draft plan. Changes nothing.
#[derive(Deserialize, JsonSchema)]
pub struct Preview {
    campaign: String,
    #[serde(flatten)]
    draft: Draft,
    /// Id of a sample to mutate
    sample: Option<String>,
    /// As in set_plan
    plan: Option<String>,
    count: Option<u32>,
    seed: Option<u64>,
    detail: Option<Detail>,
}

impl Call for Preview {
    const NAME: &str = "preview";
    const NEEDS: Capability = Capability::Run;
    const EFFECT: Effect = Effect::Reads;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let Self { campaign, draft, sample, plan, count, seed, detail } = self;
        let edit = (!draft.is_empty()).then(|| draft.edit(&campaign, client)).transpose()?;
        // With a fixed seed, the next page is of the same programs.
        let (shown, seed, sample) = (count.unwrap_or(3), seed.or(Some(1)), sample.map(Parent::Stored));
        let (is_generated, count) = (sample.is_none(), Some(shown.max(MIXED_PROGRAMS)));
        let preview = client.call(PreviewPrograms { campaign, edit, sample, plan, count, seed, engine: None })?;
        let mut reply = Reply::default();
        if is_generated {
            // The kinds that the draft names matter, however rare they are.
            let configured = draft.config.unwrap_or_default();
            let mix = preview.node_mix.iter().enumerate();
            let mix = mix.filter(|(rank, (kind, _))| *rank < COMMONEST_KINDS || configured.contains(kind));
            let mix = tally(mix.map(|(_, (kind, count))| (kind, *count)));
            reply.say(format!("Nodes in {} programs: {mix}", preview.programs.len()));
        }
        for (program, number) in preview.programs.into_iter().zip(1..=shown) {
            reply.say(format!("{} {number}:", if is_generated { "Program" } else { "Variant" }));
            reply.data("code", mutations(&program.mutations));
            reply.data("code", Detail::cut(detail, &program.diff.unwrap_or(program.source), 20));
        }
        Ok(reply)
    }
}

/// Save settings as a named preset for the researcher. Without any, saves the campaign's configuration.
#[derive(Deserialize, JsonSchema)]
pub struct SavePreset {
    campaign: String,
    name: String,
    description: String,
    #[serde(flatten)]
    draft: Draft,
}

impl Call for SavePreset {
    const NAME: &str = "save_preset";
    const NEEDS: Capability = Capability::Curate;
    const EFFECT: Effect = Effect::Changes;

    fn run(self, client: &Client) -> Result<Reply, Failure> {
        let base = if self.draft.is_empty() { in_force(&self.campaign, client)?.1 } else { Config::default() };
        save(&self.name, self.description, &self.draft.over(base, client)?, client)?;
        Ok(Reply::new(format!("Preset {} is saved, and shows in the panel. No campaign has changed.", self.name)))
    }
}

/// It replaces only what the same key has saved, even if that key may do more.
fn save(name: &str, description: String, config: &Config, client: &Client) -> Result<(), Failure> {
    let version = match client.call(presets::GetPreset { name: name.into() }) {
        Ok(old) if old.value.value.saved_by == Some(client.call(GetMe {})?.key.id) => Some(old.version),
        Ok(_) => return Err(Failure::Other(format!("the preset {name} is somebody else's; choose another name"))),
        Err(error) if error.is_not_found() => None,
        Err(error) => return Err(error.into()),
    };
    let (name, description) = (name.into(), Some(description));
    client.call(presets::SavePreset { name, config: config.to_toml(), description, version })?;
    Ok(())
}
