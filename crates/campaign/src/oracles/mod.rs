//! Decides whether a program shows a fault of the engine. `docs/oracles.md` explains each way.
//!
//! Every oracle but `crash` runs a program on two [`Side`]s and compares what they write. It has a [`FindingKind`], a
//! folder here, and a case in each of `can_trip`, `sides` and `compare`.

mod bytecode;
mod crash;
mod examiner;
mod jit;
mod side_by_side;

use std::time::Duration;

use espalier_ast::Tree;
use espalier_engine::Profile;

pub use crash::judge;
pub use examiner::Examiner;

use crate::protocol::{Ending, Finding, FindingKind};

/// What an oracle made of one program.
pub struct Verdict {
    /// Not yet triaged. It may be of another kind than was asked for: any run can crash.
    pub finding: Option<Finding>,
    pub ending: Ending,
    /// Of the longest run that it took.
    pub cost: Duration,
    /// The functions that were seen compiled twice, or the tiers that the program was seen in.
    pub compared: Result<Vec<String>, Obstacle>,
}

/// Why an oracle could not compare a program.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, thiserror::Error)]
pub enum Obstacle {
    #[error("its profile has no table for it, as those of Node.js and d8 have")]
    Unsupported,
    #[error("it is not a script that Espalier can read, or it calls a native that the profile does not list")]
    Unsuitable,
    #[error("a run crashed, or ran out of time or memory")]
    Incomplete,
    #[error("it overflows the stack")]
    Overflow,
    #[error("it makes the engine write more than can be read")]
    TooMuchOutput,
    #[error("no function was compiled twice")]
    CompiledOnce,
    #[error("no tier took it")]
    NoTier,
    #[error("a difference did not repeat, or depends on the depth of the stack")]
    Unsteady,
}

/// One way to run a program.
#[derive(Clone, Debug)]
pub struct Side {
    pub name: &'static str,
    /// They follow the engine's own.
    pub flags: Vec<String>,
    pub script: String,
}

#[derive(Default)]
struct Comparison {
    compared: Vec<String>,
    difference: Option<Difference>,
}

struct Difference {
    signature: String,
    report: String,
    /// What the first side gave. Unless that repeats, the difference may be the program's own doing.
    expected: String,
}

/// Whether it is worth the time to put this program to the oracle.
pub fn can_trip(kind: FindingKind, tree: &Tree, profile: &Profile) -> bool {
    match kind {
        FindingKind::Crash => true,
        FindingKind::Bytecode => bytecode::can_trip(tree),
        FindingKind::Jit => jit::can_trip(tree, profile),
    }
}

/// The two runs whose outputs are compared, for a program that was found under `flags`. They need no Espalier.
///
/// A flag that the profile lists as optional must not change a result, so only the JIT oracle's second side gets it.
/// Any other may, so both sides get it.
pub fn sides(kind: FindingKind, profile: &Profile, script: &str, flags: &[String]) -> Result<[Side; 2], Obstacle> {
    let (varied, common): (Vec<_>, Vec<_>) =
        flags.iter().cloned().partition(|it| profile.optional_flags.contains_key(it));
    let oracles = &profile.oracles;
    let sides = match (kind, &oracles.bytecode, &oracles.jit) {
        (FindingKind::Bytecode, Some(bytecode), _) => bytecode::sides(bytecode, script),
        (FindingKind::Jit, _, Some(jit)) => jit::sides(jit, profile, script, &varied)?,
        _ => return Err(Obstacle::Unsupported),
    };
    Ok(sides.map(|side| Side { flags: [&common[..], &oracles.flags, &side.flags].concat(), ..side }))
}

/// The run that must show a difference again before it is reported.
fn repetition(kind: FindingKind, side: Side) -> Side {
    if kind == FindingKind::Jit { Side { script: jit::deeper(&side.script), ..side } } else { side }
}

fn compare(kind: FindingKind, profile: &Profile, [first, second]: [&str; 2]) -> Result<Comparison, Obstacle> {
    match (kind, &profile.oracles.jit) {
        (FindingKind::Bytecode, _) => bytecode::compare(first, second),
        (FindingKind::Jit, Some(jit)) => jit::compare(jit, first, second),
        _ => Err(Obstacle::Unsupported),
    }
}
