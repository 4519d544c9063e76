//! A finding as Markdown for a bug tracker.

use espalier_campaign::{Attempt, Finding, Side, reproduce, script, sides, triage};
use espalier_engine::{Engine, Invocation};
use espalier_store::{Presence, Recheck};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{FindingRequest, Subject, engine_for};
use crate::{Error, Result, Scope, engines};

/// Runs files in a shell that takes them only through REPRL, or that must run several in one process.
const REPRL_CLIENT: &str = include_str!("reprl.py");
/// Sends what the JIT oracle's harness prints to standard output.
const PRINT_STAND_IN: &str = "globalThis.fuzzilli = (_, line) => console.log(line);";

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Report {
    pub markdown: String,
    /// What the commands need, in their working folder.
    pub files: Vec<ReportFile>,
    /// For a POSIX shell.
    pub commands: Vec<String>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct ReportFile {
    pub name: String,
    pub text: String,
}

/// The version, the output and the rate are all of one build: if it is not the finding's own, they are taken anew.
pub fn report(scope: &Scope, request: &FindingRequest) -> Result<Report> {
    let Subject { store, config, stored } = Subject::read(scope, &request.id)?;
    let engine = engine_for(&stored, &request.engine, &store)?;
    let mut finding = stored.finding;
    if !finding.triaged {
        finding = triage(&mut engines::executor(&engine, &config)?, finding, &config.triage)?;
    } else if engine.build_id() != stored.build {
        let reproduction = reproduce(&mut engines::executor(&engine, &config)?, &finding, &config.triage)?;
        finding.output = reproduction.same.map(|same| same.output).unwrap_or_default();
        finding.attempts = reproduction.attempts;
    }
    if finding.shown() == 0 && engine.build_id() != stored.build {
        return Err(Error::not_shown(&engine, &finding.attempts));
    }
    let Steps { files, commands, remark } = Steps::of(scope, &finding, &engine);

    let version = engine.version().unwrap_or_else(|| format!("{} (it tells no version)", engine.name()));
    let experimental = engine.experimental_flags(&finding.flags);
    let mut parts = vec![
        format!("# {}: {}", finding.kind.name(), code(&finding.signature)),
        [
            format!("- Engine: {}", code(&version)),
            format!("- Reproduced: {}", rate(&finding.attempts)),
            format!(
                "- Experimental flags: {}",
                if experimental.is_empty() { "none".into() } else { code(&experimental.join(" ")) }
            ),
        ]
        .join("\n"),
        "## Reproducer".into(),
    ];
    for ReportFile { name, text } in &files {
        parts.extend([code(name), block(if name.ends_with(".js") { "js" } else { "python" }, text)]);
    }
    parts.push("## Command".into());
    parts.extend(remark.map(String::from));
    parts.extend([block("sh", &commands.join("\n")), "## Output".into(), block("text", &finding.output)]);
    if !stored.rechecks.is_empty() {
        parts.extend(["## Builds".into(), stored.rechecks.iter().map(build_line).collect::<Vec<_>>().join("\n")]);
    }
    Ok(Report { markdown: parts.join("\n\n") + "\n", files, commands })
}

/// What a reader saves and runs.
struct Steps {
    files: Vec<ReportFile>,
    commands: Vec<String>,
    remark: Option<&'static str>,
}

impl Steps {
    fn of(scope: &Scope, finding: &Finding, engine: &Engine) -> Self {
        let compared = sides(finding.kind, engine.profile(), &finding.reproducer, &finding.flags);
        if let Ok(sides) = compared {
            return Self::of_comparison(scope, finding, engine, &sides);
        }
        let names =
            (1..=finding.earlier.len()).map(|number| format!("earlier-{number}.js")).chain(["reproducer.js".into()]);
        let mut files: Vec<_> =
            names.zip(finding.scripts()).map(|(name, text)| ReportFile { name, text: text.into() }).collect();
        let names: Vec<_> = files.iter().map(|file| file.name.clone()).collect();
        let is_sequence = files.len() > 1;
        let (by_file, by_reprl) = (engine.file_invocation(&finding.flags), engine.reprl_invocation(&finding.flags));
        let (invocation, remark) = match (by_file, by_reprl) {
            (by_file, Some(shell)) if is_sequence || by_file.is_none() => {
                files.push(ReportFile { name: "reprl.py".into(), text: REPRL_CLIENT.into() });
                let client = vec!["python3".into(), "reprl.py".into()];
                let words = [client, names, vec!["--".into()], shell.words].concat();
                (
                    Some(Invocation { words, ..shell }),
                    is_sequence.then_some("The scripts must run in one process, in this order."),
                )
            }
            (Some(shell), _) if !is_sequence => {
                let file = &mut files[0];
                file.text = script(engine.stand_ins(&file.text).as_deref(), &file.text).into_owned();
                (Some(Invocation { words: [shell.words, names].concat(), ..shell }), None)
            }
            (shell, _) => (
                shell,
                Some(
                    "Run the scripts in one process, in this order, each in a new global object. The engine had these flags:",
                ),
            ),
        };
        let commands = invocation.iter().map(|invocation| command_line(scope, invocation, finding)).collect();
        Self { files, commands, remark }
    }

    /// Two runs of one file, which is the reproducer or a harness around it.
    fn of_comparison(scope: &Scope, finding: &Finding, engine: &Engine, sides: &[Side; 2]) -> Self {
        let mut files = vec![ReportFile { name: "reproducer.js".into(), text: finding.reproducer.to_string() }];
        if *sides[0].script != *finding.reproducer {
            files.push(ReportFile { name: "tiers.js".into(), text: format!("{PRINT_STAND_IN}\n{}", sides[0].script) });
        }
        let file = files.last_mut().expect("there is a reproducer");
        file.text = script(engine.stand_ins(&file.text).as_deref(), &file.text).into_owned();
        let command = |side: &Side| {
            let mut invocation = engine.file_invocation(&side.flags)?;
            invocation.words.push(file.name.clone());
            Some(format!("{} > {}.txt", command_line(scope, &invocation, finding), side.name))
        };
        let commands = sides.iter().filter_map(command).collect();
        Self { files, commands, remark: Some("The two outputs differ as shown below.") }
    }
}

fn command_line(scope: &Scope, invocation: &Invocation, finding: &Finding) -> String {
    let matters = |name: &str| !name.ends_with("SAN_OPTIONS") || finding.output.contains("Sanitizer");
    let env = invocation
        .env
        .iter()
        .filter(|(name, _)| matters(name))
        .map(|(name, value)| format!("{name}={}", quoted(value)));
    env.chain(invocation.words.iter().map(|word| quoted(scope.shown_path(word)))).collect::<Vec<_>>().join(" ")
}

/// One word of a POSIX shell.
fn quoted(word: &str) -> String {
    let is_plain = !word.is_empty() && word.chars().all(|c| c.is_ascii_alphanumeric() || "-_=+:,./".contains(c));
    if is_plain { word.into() } else { format!("'{}'", word.replace('\'', r"'\''")) }
}

fn rate(attempts: &[Attempt]) -> String {
    format!("in {} of {} fresh processes", Attempt::shown_in(attempts), attempts.len())
}

fn build_line(recheck: &Recheck) -> String {
    let name =
        recheck.version.as_ref().map_or(recheck.engine.clone(), |version| format!("{} ({version})", recheck.engine));
    let detail = recheck.detail.as_deref().map(code).unwrap_or_default();
    let result = match recheck.result {
        Presence::Occurs if recheck.needs_experimental_flags.is_empty() => {
            format!("occurs {}", rate(&recheck.attempts))
        }
        Presence::Occurs => format!("occurs {}, only with experimental flags", rate(&recheck.attempts)),
        Presence::FailsDifferently => format!("fails with {detail}"),
        Presence::Absent => "does not occur".into(),
        Presence::Unknown => "could not be checked".into(),
    };
    format!("- {}: {result}", code(&name))
}

/// More backticks than any run of them in the text, which is untrusted and so cannot end its own quotation.
fn fence(text: &str, at_least: usize) -> String {
    let longest = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(at_least.max(longest + 1))
}

fn code(text: &str) -> String {
    let (fence, space) = (fence(text, 1), if text.contains('`') { " " } else { "" });
    format!("{fence}{space}{}{space}{fence}", text.replace(['\n', '\r'], " "))
}

fn block(language: &str, text: &str) -> String {
    let fence = fence(text, 3);
    format!("{fence}{language}\n{}\n{fence}", text.trim_matches('\n'))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_cannot_leave_its_quotation() {
        assert_eq!(code("Assertion `a' failed\n# x"), "`` Assertion `a' failed # x ``");
        assert_eq!(block("js", "`\n```\n"), "````js\n`\n```\n````");
        assert_eq!(["--a=b", "", "it's $HOME"].map(quoted), ["--a=b", "''", r"'it'\''s $HOME'"]);
    }
}
