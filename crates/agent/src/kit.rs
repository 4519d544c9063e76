//! What an agent needs in its working folder: instructions, skills, and Pi's settings. The texts are in `kit/`.

use std::path::{Path, PathBuf};
use std::{env, fs};

use serde::Serialize;
use serde_json::{Value, json};

use crate::files::write_new;
use crate::model::{KEY_VARIABLE, base_url};
use crate::{Error, Model, Result};

pub const GUIDE: &str = include_str!("../kit/guide.md");
/// Each one's name, and its `SKILL.md`.
pub const SKILLS: [(&str, &str); 5] = [
    ("configuration", include_str!("../kit/skills/configuration.md")),
    ("mutation-plans", include_str!("../kit/skills/mutation-plans.md")),
    ("sample-to-preset", include_str!("../kit/skills/sample-to-preset.md")),
    ("triage", include_str!("../kit/skills/triage.md")),
    ("v8-bytecode-mismatches", include_str!("../kit/skills/v8-bytecode-mismatches.md")),
];

pub const SKILLS_FOLDER: &str = ".agents/skills";
/// Pi reads models only from its agent folder, so the kit has one of its own.
pub const AGENT_FOLDER: &str = ".pi/agent";
/// The second is for a folder whose `AGENTS.md` is about something else. Pi reads both.
const GUIDE_FILES: [&str; 2] = ["AGENTS.md", ".pi/APPEND_SYSTEM.md"];
const PROVIDER: &str = "local";
/// Pi leaves this much of a context unused, and cuts the model's answer short instead.
const PI_MARGIN_TOKENS: u64 = 4096;
/// That margin, the tools and the guide take over half of this.
const LEAST_CONTEXT_TOKENS: u64 = 16_384;

#[derive(Debug, Serialize)]
pub struct Initialised {
    pub written: Vec<PathBuf>,
    /// These were there, with other contents.
    pub kept: Vec<PathBuf>,
    pub mcp_url: String,
    /// How to start Pi in the folder.
    pub command: String,
}

/// Writes what is missing. `server` is the URL of `espalier serve`.
pub fn init(folder: &Path, server: &str, model: Option<&Model>) -> Result<Initialised> {
    let mcp_url = mcp_url(server)?;
    let is_foreign = |name: &str| folder.join(name).exists() && read_guide(&folder.join(name)).is_none();
    let mut files = vec![
        (GUIDE_FILES[usize::from(is_foreign(GUIDE_FILES[0]))].to_owned(), GUIDE.to_owned()),
        (".pi/mcp.json".to_owned(), pretty(&mcp_settings(&mcp_url))),
        // Samples could talk a model into anything, so it starts without a shell and cannot write.
        (".pi/settings.json".to_owned(), pretty(&json!({ "defaultTools": ["read"] }))),
    ];
    files.extend(skill_files().map(|(name, text)| (format!("{SKILLS_FOLDER}/{name}"), text)));
    if let Some(model) = model {
        let settings = [
            ("models.json", pretty(&model_settings(model)?)),
            ("settings.json", pretty(&pi_settings(model))),
            (
                ".gitignore",
                "# Pi keeps logins and sessions here too.\n*\n!.gitignore\n!models.json\n!settings.json\n".into(),
            ),
        ];
        files.extend(settings.map(|(name, text)| (format!("{AGENT_FOLDER}/{name}"), text)));
    }

    let (mut written, mut kept) = (Vec::new(), Vec::new());
    for (name, text) in files {
        let path = folder.join(&name);
        if write_new(&path, &text)? {
            written.push(name.into());
        } else if !fs::read_to_string(&path).is_ok_and(|present| present == text) {
            kept.push(name.into());
        }
    }
    let has_model = folder.join(AGENT_FOLDER).join("models.json").exists();
    let command = if has_model { format!("pi --agent-dir {AGENT_FOLDER}") } else { "pi".to_owned() };
    Ok(Initialised { written, kept, mcp_url, command })
}

/// Each built-in skill, by its path in a folder of skills.
pub(crate) fn skill_files() -> impl Iterator<Item = (String, String)> {
    SKILLS.iter().map(|(name, text)| (format!("{name}/SKILL.md"), (*text).to_owned()))
}

/// The folder's instructions with whatever the user has changed in them, or else the built-in ones.
pub(crate) fn guide(folder: &Path) -> String {
    GUIDE_FILES.iter().find_map(|name| read_guide(&folder.join(name))).unwrap_or(GUIDE.to_owned())
}

/// A guide is known by its heading.
fn read_guide(path: &Path) -> Option<String> {
    fs::read_to_string(path).ok().filter(|text| GUIDE.lines().next().is_some_and(|heading| text.contains(heading)))
}

/// The model that [`init`] wrote into a folder. Nothing else is taken from there, as Pi's settings can name commands.
pub fn model(folder: &Path) -> Result<Model> {
    let path = folder.join(AGENT_FOLDER).join("models.json");
    let lacking = |cause: String| Error::Usage(format!("give --model-url, as {} {cause}", path.display()));
    let text = espalier_service::Source::read(&path).map_err(|_| lacking("cannot be read".into()))?.text;
    let settings: Value = serde_json::from_str(&text).map_err(|error| lacking(format!("is not JSON: {error}")))?;
    let provider = &settings["providers"][PROVIDER];
    let first = &provider["models"][0];
    match (provider["baseUrl"].as_str(), first["id"].as_str()) {
        (Some(url), Some(id)) => Model::new(url, Some(id.to_owned()), first["contextWindow"].as_u64()),
        _ => Err(lacking(format!("has no model of the provider `{PROVIDER}`"))),
    }
}

pub(crate) fn mcp_url(server: &str) -> Result<String> {
    Ok(base_url("Espalier's URL", server, "http://127.0.0.1:7357")? + "/mcp")
}

pub(crate) fn mcp_settings(url: &str) -> Value {
    let headers = json!({ "Authorization": "Bearer ${ESPALIER_KEY}" });
    // By default Pi does not declare a server's tools to the model.
    json!({ "mcpServers": { "espalier": { "url": url, "headers": headers, "exposure": "direct" } } })
}

pub(crate) fn model_settings(model: &Model) -> Result<Value> {
    if model.context_tokens < LEAST_CONTEXT_TOKENS {
        let tokens = model.context_tokens;
        return Err(Error::Usage(format!(
            "with Espalier's tools, Pi needs a context of {LEAST_CONTEXT_TOKENS} tokens, not {tokens}"
        )));
    }
    // Pi passes over a provider that has no key.
    let has_key = env::var_os(KEY_VARIABLE).is_some_and(|key| !key.is_empty());
    let key = if has_key { format!("${KEY_VARIABLE}") } else { "none".to_owned() };
    let models = json!([{ "id": model.id, "contextWindow": model.context_tokens, "maxTokens": model.answer_tokens() }]);
    let provider = json!({ "baseUrl": model.url, "api": "openai-completions", "apiKey": key, "models": models });
    Ok(json!({ "providers": { PROVIDER: provider } }))
}

pub(crate) fn pi_settings(model: &Model) -> Value {
    // Pi's defaults are for contexts far larger than most local models have.
    let (reserved, recent) = (PI_MARGIN_TOKENS + model.answer_tokens(), model.context_tokens / 8);
    let compaction = json!({ "reserveTokens": reserved, "keepRecentTokens": recent });
    json!({ "defaultProvider": PROVIDER, "defaultModel": model.id, "compaction": compaction })
}

fn pretty(settings: &Value) -> String {
    format!("{settings:#}\n")
}
