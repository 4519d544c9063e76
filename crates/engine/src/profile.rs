//! What cannot be found out by asking an engine. The data is in `profiles/`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::{fs, io};

use espalier_generate::description::{Native, Shape};
use regex_lite::Regex;
use serde::Deserialize;

use crate::{EngineError, OracleProfile};

const GENERIC: &str = include_str!("../profiles/generic.toml");

/// A stock profile ends with its `[stock]` table, which gets the harness from files of its own.
macro_rules! stock {
    ($name:literal) => {
        concat!(
            include_str!(concat!("../profiles/stock/", $name, ".toml")),
            "harness = '''\n",
            include_str!("../profiles/stock/serve.js"),
            include_str!(concat!("../profiles/stock/", $name, ".js")),
            "'''\n",
        )
    };
}

/// What d8 and Node.js share. TOML wants plain keys before any table.
macro_rules! v8 {
    ($own:expr) => {
        concat!(include_str!("../profiles/v8-tests.toml"), $own, include_str!("../profiles/v8-oracles.toml"))
    };
}

const EMBEDDED: [(&str, &str); 8] = [
    ("generic", ""),
    ("quickjs", include_str!("../profiles/quickjs.toml")),
    ("d8", v8!(include_str!("../profiles/d8.toml"))),
    ("spidermonkey", include_str!("../profiles/spidermonkey.toml")),
    ("jsc", include_str!("../profiles/jsc.toml")),
    ("stock-node", v8!(stock!("node"))),
    ("stock-spidermonkey", stock!("spidermonkey")),
    ("stock-jsc", stock!("jsc")),
];

/// `profiles/generic.toml` explains each key. Every other profile is laid over it.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Profile {
    /// Passed at every start.
    pub flags: Vec<String>,
    /// Flags worth varying, each with the probability of passing it. The executor's caller draws them.
    pub optional_flags: BTreeMap<String, f64>,
    /// A JavaScript function expression that writes a line to [`crate::Execution::printed`].
    pub print: String,
    /// Global names that programs must not use.
    pub forbidden: Vec<String>,
    #[serde(default)]
    pub oracles: OracleProfile,
    pub(crate) self_tests: Vec<String>,
    pub(crate) env: BTreeMap<String, String>,
    pub(crate) companions: Vec<String>,
    pub(crate) crash_patterns: Vec<Pattern>,
    pub(crate) vague_signatures: Vec<Pattern>,
    pub(crate) ignored_frames: Vec<Pattern>,
    pub(crate) out_of_memory_patterns: Vec<Pattern>,
    pub(crate) experimental_flags: Vec<Pattern>,
    pub(crate) run_file: Option<Vec<String>>,
    pub(crate) version_flag: Option<String>,
    pub(crate) stand_ins: BTreeMap<String, String>,
    pub(crate) stock: Option<Stock>,
    test_flags: Vec<String>,
    natives: BTreeMap<String, Vec<Shape>>,
    /// All of the above as text, for the build id.
    #[serde(skip)]
    pub(crate) source: String,
}

/// How to run an engine that was not built for fuzzing.
#[derive(Clone, Debug, Deserialize)]
#[serde(deny_unknown_fields)]
pub(crate) struct Stock {
    /// Text that only this engine's executable contains.
    pub marker: String,
    /// JavaScript that the shell is given with `-e`.
    pub harness: String,
    /// Whether the harness gives up a script on SIGINT.
    #[serde(default)]
    pub interruptible: bool,
    /// How the names begin of the libraries that hold the engine, where the executable does not.
    #[serde(default)]
    libraries: Vec<String>,
    /// A function is the engine's if its symbol contains one of these, or if there are none.
    #[serde(default)]
    symbols: Vec<String>,
}

impl Stock {
    pub(crate) fn is_engine_library(&self, path: &Path) -> bool {
        let name = path.file_name().unwrap_or_default().to_string_lossy();
        self.libraries.iter().any(|start| name.starts_with(start))
    }

    pub(crate) fn is_engine_symbol(&self, symbol: &str) -> bool {
        self.symbols.is_empty() || self.symbols.iter().any(|part| symbol.contains(part))
    }
}

#[derive(Clone, Debug, Deserialize)]
#[serde(try_from = "String")]
pub(crate) struct Pattern(pub Regex);

impl TryFrom<String> for Pattern {
    type Error = String;

    fn try_from(pattern: String) -> Result<Self, String> {
        Regex::new(&pattern).map(Self).map_err(|error| format!("bad pattern `{pattern}`: {error}"))
    }
}

impl Profile {
    /// The flags that it gives, varies or has its oracles use.
    pub fn listed_flags(&self) -> BTreeSet<&str> {
        let OracleProfile { flags, bytecode, self_check, jit } = &self.oracles;
        let bytecode = bytecode.iter().flat_map(|oracle| [&oracle.flags, &oracle.eager, &oracle.lazy]);
        let jit = jit.iter().flat_map(|oracle| [&oracle.flags, &oracle.reference, &oracle.optimising]);
        let self_check = self_check.iter().map(|check| &check.flags);
        let lists = [&self.flags, flags].into_iter().chain(bytecode).chain(jit).chain(self_check);
        lists.flatten().chain(self.optional_flags.keys()).map(String::as_str).collect()
    }

    /// The embedded profiles.
    pub fn names() -> [&'static str; EMBEDDED.len()] {
        EMBEDDED.map(|(name, _)| name)
    }

    /// Takes an embedded profile's name, or a file's path.
    pub fn load(name: &str) -> Result<Self, EngineError> {
        let invalid = |cause: String| EngineError::Profile { name: name.into(), cause: cause.trim_end().into() };
        let text = match EMBEDDED.iter().find(|(embedded, _)| *embedded == name) {
            Some((_, text)) => (*text).to_owned(),
            None => fs::read_to_string(name).map_err(|error| match error.kind() {
                io::ErrorKind::NotFound => EngineError::UnknownProfile(name.into()),
                _ => invalid(error.to_string()),
            })?,
        };
        let profile = Self::parse(&text).map_err(|error| invalid(error.to_string()))?;
        match profile.optional_flags.iter().find(|(_, probability)| !(0.0..=1.0).contains(*probability)) {
            Some((flag, _)) => Err(invalid(format!("the probability of `{flag}` must be between 0 and 1"))),
            None => Ok(profile),
        }
    }

    /// The functions that are called as `%Name(..)`.
    pub fn natives(&self) -> Vec<Native> {
        self.natives.iter().map(|(name, shapes)| Native { name: name.clone(), parameters: shapes.clone() }).collect()
    }

    /// Whether a script may ask for this flag.
    pub fn allows_for_tests(&self, flag: &str) -> bool {
        let (name, value) = flag.split_at(flag.find('=').map_or(flag.len(), |equals| equals + 1));
        let positive = name.strip_prefix("--no").map(|rest| format!("--{}", rest.trim_start_matches('-')));
        let is_listed = match name.ends_with('=') {
            true => value.parse::<u16>().is_ok() && self.test_flags.iter().any(|listed| listed == name),
            false => self.test_flags.iter().any(|listed| listed == name || Some(listed) == positive.as_ref()),
        };
        is_listed || self.optional_flags.contains_key(flag)
    }

    fn parse(text: &str) -> Result<Self, toml::de::Error> {
        let mut table: toml::Table = GENERIC.parse()?;
        for (key, mut value) in text.parse::<toml::Table>()? {
            match (&mut value, table.remove(&key)) {
                (toml::Value::Array(own), Some(toml::Value::Array(generic))) if key != "self_tests" => {
                    own.extend(generic)
                }
                (toml::Value::Table(own), Some(toml::Value::Table(mut generic))) => {
                    generic.extend(std::mem::take(own));
                    *own = generic;
                }
                _ => {}
            }
            table.insert(key, value);
        }
        Ok(Self { source: format!("{GENERIC}{text}"), ..table.try_into()? })
    }
}
