//! The numbers that decide where a campaign's time goes. `docs/campaigns.md` gives their reasons.

use std::ops::RangeInclusive;
use std::time::Duration;

// Shares of a job's time.

/// Generation's share of the time spent on new samples. Its yield decides where in the range it lies.
pub const GENERATION_SHARE: RangeInclusive<f64> = 0.1..=0.9;
/// While the corpus is replayed on a new build. The other shares are of what it leaves. The more that fuzzing gets
/// meanwhile, the more samples it keeps for edges that the corpus was about to reach.
pub const REPLAY_SHARE: f64 = 0.8;
pub const MINIMISATION_SHARE: f64 = 0.1;
/// While a new signature waits for its first reproducer, which is seldom.
pub const TRIAGE_SHARE: f64 = 0.3;
/// For repeats of known signatures, of which there may be no end.
pub const REPEAT_SHARE: f64 = 0.01;
/// On top of that share, so that a short run gets to one too.
pub const REPEAT_HEAD_START: Duration = Duration::from_millis(500);
/// For new samples that run past the short timeout. While it is used up, they are cut off there.
pub const OVERTIME_SHARE: f64 = 0.1;
/// After this much work, all earlier time and yield count half.
pub const HALF_LIFE: Duration = Duration::from_secs(8);
/// How long a job works on a finding before it decides again.
pub const TRIAGE_SLICE: Duration = Duration::from_millis(100);
/// How many generations of a chosen sample's variants are made before starting from it again.
pub const FOLLOWED_GENERATIONS: usize = 6;
/// The children of one pick.
pub const BATCH: usize = 16;
/// How many programs a job makes from nothing before it decides again what to do.
pub const GENERATED_BATCH: usize = 48;
/// A sample is minimised only once it has had this many children.
pub const CHILDREN_BEFORE_MINIMISING: u32 = 16;

// Timeouts, as multiples of the configured or calibrated one.

pub const SHORT_TIMEOUT: f64 = 0.2;
/// For a second run of a program, which should not fail because the machine is busy.
pub const RERUN_TIMEOUT: u32 = 2;
/// For the first run of an import and for reproducing a finding, though no less than `LONG_TIMEOUT_FLOOR`.
pub const LONG_TIMEOUT: u32 = 4;
pub const LONG_TIMEOUT_FLOOR: Duration = Duration::from_secs(1);
/// A variant of a program may take this many times as long as the program did.
pub const SLOWDOWN: u32 = 3;
/// For a program that a user names outside a campaign.
pub const STANDALONE_TIMEOUT: Duration = Duration::from_secs(10);

// The weight of a parent.

pub const LOW_PRIORITY: f64 = 0.2;
pub const HIGH_PRIORITY: f64 = 10.0;
pub const THROWING_PARENT: f64 = 0.05;
/// The lower end is that of a sample that gained no edge.
pub const RARITY: RangeInclusive<f64> = 0.005..=3.0;
/// This many children without a find halve the weight of a new sample.
pub const PATIENCE: f64 = 32.0;
/// A sample's own run counts as this many children in the estimates of their cost and validity.
pub const PRIOR_CHILDREN: f64 = 8.0;

// Targets.

/// Of the parents that are picked, those that lead to a target, once there are any.
pub const AIMED_SHARE: f64 = 0.8;
/// The weight of a sample that comes near a target, beside one that gets there.
pub const NEAR_TARGET: f64 = 0.05;
/// How many edges of each target are looked at after every run. On a stock engine each costs a trap.
pub const TARGET_PROBES: usize = 128;
/// What one run counts for in how often each of them is reached.
pub const PROBE_SMOOTHING: f32 = 0.01;

// Coverage.

/// The edges of one new sample in this many are counted towards their rarity.
pub const HIT_SAMPLING: u64 = 8;
/// An edge that was counted this often is simply common.
pub const COMMON_HITS: u16 = 1024;
/// A sample's rarity is judged by at most this many of its edges.
pub const RARITY_EDGES: usize = 256;
/// An edge that failed to repeat this often is ignored.
pub const FLAKES_TO_IGNORE: u8 = 4;

// Findings.

/// Runs of a reproducer in a fresh process.
pub const ATTEMPTS: usize = 3;
/// The same, once one of them has failed.
pub const FLAKY_ATTEMPTS: usize = 10;
/// How likely it may be, by its rate, that a recheck misses a flaky finding.
pub const MISS_CHANCE: f64 = 0.001;
/// The most distinct reproducers of one signature.
pub const REPRODUCERS: usize = 32;
/// The most repeats of one signature that wait to be reduced.
pub const WAITING_REPEATS: usize = 8;
/// The most tries at dropping earlier scripts.
pub const SEQUENCE_TRIALS: usize = 100;
/// A longer sequence is too slow to run for each edit of its scripts.
pub const REDUCIBLE_SCRIPTS: usize = 8;
/// How long a finding is left to the machine that came upon it, before others triage it too.
pub const FOREIGN_TRIAGE: Duration = Duration::from_secs(120);

// Oracles.

/// What the bytecode and JIT oracles get together, unless the user says.
pub const ORACLE_SHARE: f64 = 0.5;
/// A run for an oracle may take this many times as long as the program alone.
pub const ORACLE_SLOWDOWN: u32 = 8;
/// How many samples of the corpus may wait for a job's oracles.
pub const KEPT_SUSPECTS: usize = 20_000;

// The observer.

/// A job shows at most one new sample in this time, and one more variant of a watched sample.
pub const OBSERVATION_INTERVAL: Duration = Duration::from_millis(200);
/// More jobs than this show theirs less often, so that the whole rate stays the same.
pub const OBSERVED_JOBS: usize = 8;
/// A sample takes one more interval for each time that it has this many bytes.
pub const OBSERVED_BYTES: usize = 8 << 10;
/// Of a job's time, for the variants of watched samples.
pub const WATCHED_SHARE: f64 = 0.02;

// Overheads.

/// Parsed parents are dropped, oldest first, while together they have more nodes than this.
pub const CACHED_NODES: usize = 800_000;
/// One new sample in this many is parsed again, for the statistics.
pub const SYNTAX_SAMPLING: u64 = 128;
