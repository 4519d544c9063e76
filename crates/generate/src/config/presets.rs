//! Configurations that come with the program. To add one, put its file in `presets/` and list it here.

use espalier_ast::spelling::unknown;

use super::{Config, ConfigError};

const FILES: &[&str] = &[
    include_str!("../../presets/async.toml"),
    include_str!("../../presets/classes.toml"),
    include_str!("../../presets/jit.toml"),
    include_str!("../../presets/regexp.toml"),
    include_str!("../../presets/scopes.toml"),
    include_str!("../../presets/typed-arrays.toml"),
];

impl Config {
    /// Every built-in preset. Each has a name, a description and an author.
    pub fn presets() -> Vec<Self> {
        FILES.iter().map(|text| Self::parse(text).expect("the built-in presets are valid")).collect()
    }

    /// The built-in preset of that name.
    pub fn preset(name: &str) -> Result<Self, ConfigError> {
        let presets = Self::presets();
        let names = || presets.iter().filter_map(|preset| preset.name.as_deref());
        let found = presets.iter().find(|preset| preset.name.as_deref() == Some(name));
        found.cloned().ok_or_else(|| ConfigError::new("name", unknown("preset", name, names())))
    }
}
