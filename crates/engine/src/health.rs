//! Checks that an engine does all that fuzzing relies on.

use serde::Serialize;

use crate::calibrate::GENEROUS_TIMEOUT;
use crate::{Engine, EngineError, Executor, Limits, Outcome};

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct Check {
    pub name: &'static str,
    pub passed: bool,
    /// What was seen and, after a failure, how to mend it.
    pub detail: String,
}

/// What was seen, as a pass or a failure.
type Verdict = Result<String, String>;
type Probe = fn(&mut Executor) -> Result<Verdict, EngineError>;

const PROBES: [(&str, Probe); 6] = [
    ("coverage", coverage),
    ("exceptions", exceptions),
    ("output", output),
    ("isolation", isolation),
    ("crashes", crashes),
    ("speed", speed),
];

/// The first check is the handshake. If that fails, it is the only one.
pub fn check_health(engine: &Engine) -> Vec<Check> {
    let check =
        |name, verdict: Verdict| Check { name, passed: verdict.is_ok(), detail: verdict.unwrap_or_else(|it| it) };
    let mut executor = match Executor::new(engine, Limits::default()) {
        Ok(executor) => executor,
        Err(error) => return vec![check("handshake", Err(error.to_string()))],
    };
    let greeting = if engine.profile().stock.is_some() { "the harness has started" } else { "the shell speaks REPRL" };
    let mut checks = vec![check("handshake", Ok(greeting.into()))];
    for (name, probe) in PROBES {
        checks.push(check(name, probe(&mut executor).unwrap_or_else(|error| Err(error.to_string()))));
    }
    checks
}

fn coverage(executor: &mut Executor) -> Result<Verdict, EngineError> {
    let empty = executor.run("", GENEROUS_TIMEOUT)?.edges.clone();
    let gained = executor.run("/a+/.exec(JSON.stringify([1.5]))", GENEROUS_TIMEOUT)?.edges.difference(&empty).count();
    Ok(match gained {
        0 => Err("a script reaches no more than an empty one: instrument the engine, not only its shell".into()),
        _ => {
            let detail = executor.engine().source_map().map_or_else(|it| it.to_string(), |it| it.detail().to_string());
            Ok(format!("{} edges; {detail}", executor.edge_count()))
        }
    })
}

fn exceptions(executor: &mut Executor) -> Result<Verdict, EngineError> {
    for source in ["throw new Error('expected')", "("] {
        let outcome = executor.run(source, GENEROUS_TIMEOUT)?.outcome;
        if outcome != Outcome::Threw {
            return Ok(Err(format!("`{source}` {outcome}: the shell must answer with a status other than 0")));
        }
    }
    Ok(Ok("exceptions and syntax errors are reported".into()))
}

fn output(executor: &mut Executor) -> Result<Verdict, EngineError> {
    let source = format!("({})('hello')", executor.engine().profile().print);
    Ok(match executor.run(&source, GENEROUS_TIMEOUT)?.printed().trim_end() {
        "hello" => Ok("scripts can print".into()),
        _ => Err("the profile's `print` does not write to descriptor 103, so built-ins cannot be discovered".into()),
    })
}

fn isolation(executor: &mut Executor) -> Result<Verdict, EngineError> {
    executor.run("Object.prototype.leftBehind = true", GENEROUS_TIMEOUT)?;
    Ok(match executor.run("if ({}.leftBehind) throw 0", GENEROUS_TIMEOUT)?.outcome {
        Outcome::Ok => Ok("each script has a fresh global object".into()),
        _ => Err("a script sees what the last one left: the shell must make a new context for each".into()),
    })
}

fn crashes(executor: &mut Executor) -> Result<Verdict, EngineError> {
    let self_tests = executor.engine().profile().self_tests.clone();
    for source in &self_tests {
        let outcome = executor.run(source, GENEROUS_TIMEOUT)?.outcome;
        if !matches!(outcome, Outcome::Crashed(_)) {
            return Ok(Err(format!(
                "`{source}` {outcome}, where it should crash: build the engine with assertions, \
                 or set `self_tests` in its profile"
            )));
        }
    }
    Ok(Ok(format!("{} deliberate crashes were noticed", self_tests.len())))
}

fn speed(executor: &mut Executor) -> Result<Verdict, EngineError> {
    let (baseline, timeout) = (executor.baseline()?, executor.calibrate_timeout()?);
    Ok(Ok(format!("a small script takes {baseline:.1?}, so the timeout is {timeout:?}")))
}
