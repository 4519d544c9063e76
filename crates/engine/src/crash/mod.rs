//! What makes two crashes the same, and what it takes to cause one again.

mod history;
mod stack;

use std::collections::BTreeSet;
use std::sync::{Arc, LazyLock};

use regex_lite::Regex;

pub(crate) use history::History;
pub(crate) use stack::Stacks;

use crate::outcome::printable;
use crate::{Engine, Profile};

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Crash {
    /// One printable line that is the same for each occurrence of a fault.
    pub signature: String,
    /// The engine's functions on the stack, innermost first. None where the signature alone tells the place.
    pub frames: Vec<String>,
    /// `SIGSEGV` and so on. Absent where the engine reported a fault and then exited.
    pub signal: Option<&'static str>,
    /// Its last 64 KiB, with names for the frames in it: untrusted text.
    pub stderr: String,
    /// The scripts that the process had run before this one, oldest first.
    pub earlier: Vec<Arc<str>>,
}

const MAX_SIGNATURE_CHARS: usize = 200;

/// What differs between two runs or two builds with the same fault, and what to put in its place.
static NOISE: LazyLock<[(Regex, &str); 5]> = LazyLock::new(|| {
    [
        // Folders.
        (r"(^|[\s(])(?:[\w.+-]*/)+([\w.+-]+(?:\.(?:c|cc|cpp|h|hpp|rs|tq)\b|\+0x))", "$1$2"),
        // Line and column numbers.
        (r"(\.(?:c|cc|cpp|h|hpp|rs|tq))(?::\d+)+", "$1"),
        // Addresses, but not offsets into a binary, which are all that an unsymbolised report has.
        (r"(^|[^+])0x[0-9a-fA-F]{5,}", "${1}0x_"),
        // Process ids, the operands of V8's comparisons, and build ids.
        (r"==\d+==|\s*\([^()]* vs\. .*\)|\s*\(BuildId: \w+\)", ""),
        (r"\s+", " "),
    ]
    .map(|(pattern, replacement)| (Regex::new(pattern).expect("the pattern is valid"), replacement))
});

impl Crash {
    /// None for a death that was neither reported as a fault nor came by the signal of one.
    pub(crate) fn read(stderr: &str, signal: Option<&'static str>, engine: &Engine) -> Option<Self> {
        let signature = reported_fault(stderr, engine.profile()).or(signal.map(String::from))?;
        let (stderr, frames) = engine.stacks().name_frames(stderr, engine);
        let vague = engine.profile().vague_signatures.iter().find_map(|pattern| pattern.0.find(&signature));
        let (signature, frames) = match vague.filter(|_| !frames.is_empty()).map(|vague| vague.as_str()) {
            Some(fault) if fault.ends_with("stack-overflow") => (fault.to_owned(), recursion(frames)),
            Some(fault) => (fault.to_owned(), frames),
            None => (signature, Vec::new()),
        };
        Some(Self { signature, frames, signal, stderr, earlier: Vec::new() })
    }
}

/// A stack runs out wherever it happens to be. What names the fault is the functions that fill it.
fn recursion(frames: Vec<String>) -> Vec<String> {
    let recurs = |frame: &&String| frames.iter().filter(|other| other == frame).count() > 2;
    let cycle: BTreeSet<_> = frames.iter().filter(recurs).cloned().collect();
    if cycle.is_empty() { frames } else { cycle.into_iter().collect() }
}

/// The signature from the first of the profile's patterns that matches: its groups, or else all of it.
pub(crate) fn reported_fault(stderr: &str, profile: &Profile) -> Option<String> {
    let found = profile.crash_patterns.iter().find_map(|pattern| pattern.0.captures_iter(stderr).last())?;
    let groups: Vec<_> = found
        .iter()
        .skip(usize::from(found.len() > 1))
        .flatten()
        .map(|it| it.as_str())
        .filter(|it| !it.is_empty())
        .collect();
    let text = NOISE.iter().fold(groups.join(": "), |text, (noise, with)| noise.replace_all(&text, *with).into_owned());
    Some(printable(text.trim()).chars().take(MAX_SIGNATURE_CHARS).collect())
}
