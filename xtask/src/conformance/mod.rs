//! Runs the parser, the printer and the early-error check over a folder of test files.

pub mod cases;

use std::collections::BTreeMap;
use std::io::{Seek, Write};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context, Result, ensure};
use espalier_ast::{SourceType, Tree, check, parse, print, to_json};

use self::cases::Case;

const COMPARE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../tests/tools/compare-with-babel.js");

#[derive(clap::Args)]
pub struct Options {
    /// A folder of .js files and .tar.xz archives of them; test262's front matter says which are invalid
    cases: PathBuf,
    /// The folder of the @babel/parser package
    #[arg(long, value_name = "DIR", default_value = "tests/tools/node_modules/@babel/parser")]
    babel: PathBuf,
}

/// Prints each exception, then how many files meet each expectation.
pub fn run(options: &Options) -> Result<()> {
    ensure!(
        options.babel.join("package.json").exists(),
        "{} is not @babel/parser: run `npm ci` in tests/tools, or pass --babel",
        options.babel.display()
    );
    let cases = cases::load(&options.cases)?;
    ensure!(!cases.is_empty(), "{} holds no JavaScript", options.cases.display());

    let mut tally = Tally::default();
    let mut comparisons = Vec::new();
    let mut requests = tempfile::tempfile()?;
    for case in &cases {
        let parsed = parse(&case.source, case.source_type);
        if !case.valid {
            tally.record("invalid: is refused", case, parsed.is_ok().then_some("it is accepted"));
            continue;
        }
        tally.record("valid: parses", case, parsed.as_ref().err());
        let mut compare = |expectation, source: &str, source_type: SourceType, json: &str| {
            comparisons.push((expectation, case));
            let source = serde_json::Value::from(source);
            writeln!(requests, r#"{{"source":{source},"sourceType":"{source_type}","tree":{json}}}"#)
        };
        let Ok(tree) = parsed else {
            let source_type = case.source_type.unwrap_or(SourceType::Script);
            compare("valid but refused: Babel refuses it too", &case.source, source_type, "null")?;
            continue;
        };
        let (printed, json) = (print(&tree), to_json(&tree));
        compare("valid: equals Babel's tree", &case.source, tree.source_type(), &json)?;
        compare("valid: equals Babel's tree after printing", &printed, tree.source_type(), &json)?;
        tally.record("valid: passes the check", case, check(&tree).err());
        tally.record("valid: parses to the same tree after printing", case, reparse(&tree, &printed, &json));
    }
    let differences = ask_babel(&options.babel, requests)?;
    for ((expectation, case), difference) in comparisons.into_iter().zip(differences.lines()) {
        tally.record(expectation, case, Some(difference).filter(|difference| !difference.is_empty()));
    }
    for (expectation, (met, total)) in tally.0 {
        println!("{met:>6} of {total:<6} {expectation}");
    }
    Ok(())
}

fn reparse(tree: &Tree, printed: &str, json: &str) -> Option<String> {
    match parse(printed, Some(tree.source_type())) {
        Ok(again) => (to_json(&again) != json).then(|| "the trees differ".to_owned()),
        Err(error) => Some(error.to_string()),
    }
}

fn ask_babel(babel: &Path, mut requests: std::fs::File) -> Result<String> {
    requests.rewind()?;
    let node = Command::new("node").arg(COMPARE).arg(babel).stdin(requests).stderr(Stdio::inherit()).output();
    let output = node.context("cannot run node")?;
    ensure!(output.status.success(), "the comparison with Babel failed");
    Ok(String::from_utf8(output.stdout)?)
}

/// For each expectation, how many files met it and how many were tried.
#[derive(Default)]
struct Tally(BTreeMap<&'static str, (usize, usize)>);

impl Tally {
    fn record(&mut self, expectation: &'static str, case: &Case, exception: Option<impl std::fmt::Display>) {
        let (met, total) = self.0.entry(expectation).or_default();
        *total += 1;
        match exception {
            Some(reason) => println!("{} ({expectation}): {reason}", case.name),
            None => *met += 1,
        }
    }
}
