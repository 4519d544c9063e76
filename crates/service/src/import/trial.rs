//! Runs what was imported once, on every core, to tell the user what fails.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use espalier_campaign::{Finding, Flags, judge};
use espalier_engine::{Engine, EngineError, Executor, Outcome};
use espalier_generate::Config;

use super::Fate;
use super::reader::Test;
use crate::{Result, engines};

const TIMEOUT: Duration = Duration::from_secs(1);
/// Starting an engine for fewer tests than this would not pay.
const TESTS_PER_JOB: usize = 32;
const MAX_CAUSE_CHARS: usize = 120;

pub struct Failure {
    /// Which of the tests it is.
    pub index: usize,
    pub fate: Fate,
    pub cause: String,
    pub finding: Option<Finding>,
}

/// In the order of the tests. None is started after `time`.
pub fn failures(engine: &Engine, config: &Config, tests: &[&Test], time: Duration) -> Result<Vec<Failure>> {
    let (next, started) = (AtomicUsize::new(0), Instant::now());
    let job = || -> Result<Vec<Failure>> {
        let mut executor = engines::executor(engine, config)?;
        executor.mute_all()?;
        let indices = std::iter::repeat_with(|| next.fetch_add(1, Ordering::Relaxed));
        let indices = indices.take_while(|_| started.elapsed() < time);
        let mine = indices.map_while(|index| Some((index, *tests.get(index)?)));
        mine.filter_map(|(index, test)| try_one(&mut executor, config, index, test).transpose()).collect()
    };
    let mut failures = Vec::new();
    thread::scope(|scope| {
        let jobs: Vec<_> =
            (0..crate::cores().min(tests.len().div_ceil(TESTS_PER_JOB))).map(|_| scope.spawn(job)).collect();
        jobs.into_iter().try_for_each(|job| crate::join(job).map(|found| failures.extend(found)))
    })?;
    failures.sort_by_key(|failure| failure.index);
    Ok(failures)
}

fn try_one(executor: &mut Executor, config: &Config, index: usize, test: &Test) -> Result<Option<Failure>> {
    let (script, flags) = (test.sample.script(), Flags::new(config, executor.engine()).of_sample(&test.sample));
    executor.set_flags(&flags);
    let execution = match executor.run(&script, TIMEOUT) {
        Err(EngineError::Start { .. }) if flags != config.execution.flags => {
            let cause = "the engine does not start with its flags".to_owned();
            return Ok(Some(Failure { index, fate: Fate::Threw, cause, finding: None }));
        }
        result => result?,
    };
    let (fate, cause) = match &execution.outcome {
        Outcome::Ok => return Ok(None),
        Outcome::Threw if test.must_throw => return Ok(None),
        Outcome::Threw => match exception(&(execution.stdout() + &execution.stderr())) {
            Some(error) if test.is_module && error.starts_with("SyntaxError") => {
                (Fate::Threw, "a module, and the engine runs only scripts".to_owned())
            }
            error => (Fate::Threw, error.unwrap_or_else(|| "a value that is not an error".to_owned())),
        },
        Outcome::Crashed(crash) => (Fate::Crashed, crash.signature.clone()),
        Outcome::TimedOut => (Fate::TimedOut, format!("still running after {TIMEOUT:?}")),
        Outcome::OutOfMemory => (Fate::TimedOut, "out of memory".to_owned()),
    };
    let known =
        |finding: Finding| Finding { known: true, sample: Some(test.sample.id), ..finding.signed(&config.triage) };
    let finding = judge(&execution, &script, &flags).map(known);
    let cause = finding.as_ref().map_or(cause, |finding| finding.signature.clone());
    Ok(Some(Failure { index, fate, cause, finding }))
}

/// The last error that a shell's output names, without the file and line that some shells put first.
fn exception(output: &str) -> Option<String> {
    let error = output.lines().rev().find_map(|line| {
        let name = line
            .split_whitespace()
            .find(|word| word.ends_with("Error:") || line.trim() == *word && word.ends_with("Error"))?;
        line.find(name).map(|start| &line[start..])
    })?;
    // Each test words its own failure differently.
    let error = if error.starts_with("Test262Error") { "Test262Error" } else { error };
    Some(error.chars().take(MAX_CAUSE_CHARS).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_error_is_found_in_a_shells_output() {
        let check = |output, expected| assert_eq!(exception(output).as_deref(), expected);
        check("TypeError: not a function\n    at f (script:1)\n", Some("TypeError: not a function"));
        check(
            "log\nunnamed:3: RangeError: too deep\nthrow new RangeError('too deep')\n^",
            Some("RangeError: too deep"),
        );
        check("Error\n", Some("Error"));
        check("Test262Error: #1: expected 2", Some("Test262Error"));
        check("42\n", None);
    }
}
