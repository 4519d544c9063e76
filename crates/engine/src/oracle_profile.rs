//! The `[oracles]` table of a profile. An engine has the oracles whose tables are present.

use serde::Deserialize;

#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct OracleProfile {
    /// For every process that an oracle starts.
    pub flags: Vec<String>,
    pub bytecode: Option<BytecodeProfile>,
    pub self_check: Option<SelfCheck>,
    pub jit: Option<JitProfile>,
}

/// Flags under which the engine writes V8's listing of each function that it compiles to standard output.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct BytecodeProfile {
    pub flags: Vec<String>,
    pub eager: Vec<String>,
    pub lazy: Vec<String>,
}

/// Flags under which the engine compares two compilations by itself, and dies with `report` if they differ.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SelfCheck {
    pub flags: Vec<String>,
    pub report: String,
}

/// Two sets of flags under which a program must compute the same. The strings are JavaScript about a function `f`.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct JitProfile {
    pub flags: Vec<String>,
    pub reference: Vec<String>,
    pub optimising: Vec<String>,
    /// Makes `f` collect feedback.
    pub prepare: String,
    /// Keeps `f` from being optimised or inlined.
    pub exclude: String,
    pub tiers: Vec<Tier>,
}

#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Tier {
    pub name: String,
    /// Has the next call of `f` run in this tier.
    pub enter: String,
    /// Is truthy if `f` has code of this tier.
    pub confirm: String,
}
