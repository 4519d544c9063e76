//! `agent init`, and what its texts say about the product. `tests/agent` runs the kit in the real Pi.

use std::fs;

use espalier_agent::kit::{GUIDE, SKILLS};
use espalier_agent::mcp::TOOLS;
use espalier_service::skill::check_vocabulary;
use serde_json::{Value, json};

use crate::project::Project;
use crate::skills::{NODE, check_specification};

const MODEL: &str = "--model-url http://127.0.0.1:9/v1/ --model small";

fn read(project: &Project, name: &str) -> String {
    fs::read_to_string(project.path(name)).unwrap()
}

#[test]
fn init_writes_valid_skills_and_settings_that_only_name_keys() {
    let project = Project::with(&[]);
    let keys = [("ESPALIER_KEY", "first-secret"), ("ESPALIER_MODEL_KEY", "second-secret")];
    let output = project.command(&format!("agent init kit --url http://lab:1 {MODEL}")).envs(keys).output().unwrap();
    let said = String::from_utf8(output.stdout).unwrap();
    assert!(said.contains("pi --agent-dir .pi/agent") && said.contains("`espalier mcp`"), "{said}");

    SKILLS.iter().for_each(|(name, _)| check_specification(&project.path(&format!("kit/.agents/skills/{name}"))));
    let settings = |name: &str| serde_json::from_str::<Value>(&read(&project, name)).unwrap();
    let headers = json!({ "Authorization": "Bearer ${ESPALIER_KEY}" });
    let server = json!({ "url": "http://lab:1/mcp", "headers": headers, "exposure": "direct" });
    assert_eq!(settings("kit/.pi/mcp.json")["mcpServers"]["espalier"], server);
    let provider = &settings("kit/.pi/agent/models.json")["providers"]["local"];
    assert_eq!([&provider["baseUrl"], &provider["apiKey"]], ["http://127.0.0.1:9/v1", "$ESPALIER_MODEL_KEY"]);

    for url in ["http://me:secret@lab/v1", "http://lab/v1?key=secret", "lab:8000", "file:///v1"] {
        project.refuses(1, &format!("agent init --model-url {url} --model small"), "without a user, a key or a query");
    }
    project.refuses(1, &format!("agent init {MODEL} --context-tokens 8192"), "needs a context of 16384 tokens");
    assert!(!project.path("AGENTS.md").exists());
}

#[test]
fn init_overwrites_nothing() {
    let own = [("AGENTS.md", "Use tabs."), (".pi/mcp.json", "{}"), (".agents/skills/triage/SKILL.md", "Mine.")];
    let project = Project::with(&own);
    let first = project.json("agent init");
    assert_eq!(first["kept"], json!([".pi/mcp.json", ".agents/skills/triage/SKILL.md"]));
    own.iter().for_each(|(name, text)| assert_eq!(read(&project, name), *text));
    assert_eq!(read(&project, ".pi/APPEND_SYSTEM.md"), GUIDE);
    assert_eq!(project.json("agent init")["written"], json!([]));
}

#[test]
fn the_texts_name_only_real_tools_arguments_and_nodes() {
    let is_known = |word: &str| {
        let has_argument = |tool: &espalier_agent::mcp::Tool| tool.describe().1["properties"].get(word).is_some();
        TOOLS.iter().any(|tool| tool.name == word || has_argument(tool))
    };
    let keys_of_plans_and_javascript =
        ["at", "match", "lock", "weight", "nodes", "mutators", "mutations", "none", "eval", "with", "super"];
    for text in SKILLS.iter().map(|(_, text)| *text).chain([GUIDE]) {
        assert_eq!(check_vocabulary(text, "ParseClassForMemberInitialization"), [""; 0]);
        let prose: String = text.split("```").step_by(2).collect();
        for span in prose.split('`').skip(1).step_by(2) {
            let word = span.split('=').next().unwrap();
            let is_name = word.chars().all(|c| c.is_ascii_lowercase() || c == '_');
            assert!(!is_name || is_known(word) || keys_of_plans_and_javascript.contains(&word), "`{span}` is unknown");
        }
    }
    TOOLS.iter().for_each(|tool| assert!(GUIDE.contains(&format!("`{}`", tool.name)), "{} is left out", tool.name));
}

#[test]
fn every_configuration_and_plan_in_the_skills_can_be_previewed() {
    let project = Project::with(&[]);
    let blocks = SKILLS.iter().flat_map(|(_, text)| text.split("```").skip(1).step_by(2));
    for (language, code) in blocks.map(|block| block.split_once('\n').unwrap()) {
        project.write(if language == "js" { "sample.js" } else { "settings.toml" }, code);
        let options = match language {
            "js" => "--sample sample.js",
            "toml" => "--config settings.toml",
            "toml plan" => "--sample sample.js --plan settings.toml",
            _ => panic!("nothing checks a block of {language:?}"),
        };
        assert_eq!(project.list(&format!("preview --count 2 {options}")).len(), 2);
    }
}

#[test]
fn every_target_in_the_skills_is_in_its_engine() {
    let project = Project::with(&[]);
    project.json(&format!("engine add v8 --stock {NODE}"));
    for (name, text) in SKILLS {
        let engine = if name.starts_with("v8") { "v8" } else { "quickjs" };
        let targets = text.split('`').filter(|span| span.starts_with("function:"));
        let options: String = targets.map(|target| format!(" --target {target}")).collect();
        if !options.is_empty() {
            let summary = project.json(&format!("fuzz --engine {engine} --jobs 1 --executions 1{options}"));
            assert_eq!(summary["targets"].as_array().unwrap().len(), options.matches("--target").count());
        }
    }
}
