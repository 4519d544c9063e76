//! Configurations, their changes and presets. What prints a configuration prints a file that can be applied.

use espalier_service::config::fit::{Closeness, Fitted, PREVIEWS};
use espalier_service::config::presets::Preset;
use espalier_service::config::{Change, Changed, Config, HistoryEntry, InForce, Schema};

use super::Show;
use super::format::{comment, date, optional, percent, section, table};

impl Show for InForce {
    fn show(&self) -> String {
        let heading = match self.revision {
            0 => "Every setting has its default".to_owned(),
            number => format!("Revision {number}. Whatever is left out has its default"),
        };
        let off = table(self.switched_off.iter().map(|off| [off.name.clone(), off.reason.clone()]));
        let off = section(&format!("Switched off on {}:", self.engine), &off);
        let parts = [
            format!("# {heading}; see `espalier config defaults`.\n"),
            self.config.to_toml(),
            comment("#", off.trim_start()),
        ];
        parts.into_iter().filter(|part| !part.is_empty()).collect::<Vec<_>>().join("\n")
    }
}

impl Show for Config {
    fn show(&self) -> String {
        self.to_toml()
    }
}

impl Show for Schema {
    fn show(&self) -> String {
        format!("{:#}", self.0)
    }
}

impl Show for Vec<Change> {
    fn show(&self) -> String {
        if self.is_empty() { "No difference".to_owned() } else { self.iter().map(Change::to_string).collect() }
    }
}

impl Show for Changed {
    fn show(&self) -> String {
        match self.changes[..] {
            [] => format!("Nothing changes, so revision {} stays in force", self.revision),
            _ => format!("{}Revision {} is in force", self.changes.show(), self.revision),
        }
    }
}

impl Show for Vec<HistoryEntry> {
    fn show(&self) -> String {
        let entry = |HistoryEntry { revision, created, note, changes }: &HistoryEntry| {
            let time = created.map(date);
            section(&format!("Revision {revision}, {}: {note}", optional(time)), &changes.show())
        };
        match self[..] {
            [] => "This campaign has only had the default configuration".to_owned(),
            _ => self.iter().map(entry).collect::<String>().trim_start().to_owned(),
        }
    }
}

impl Show for Fitted {
    fn show(&self) -> String {
        self.config.to_toml()
    }
}

pub fn fit_report(fitted: &Fitted) -> String {
    let row = |name: &str, closeness: Closeness| {
        [
            name.to_owned(),
            format!("{} covered", percent(closeness.covered)),
            format!("distance {:.3}", closeness.distance),
        ]
    };
    let rows = table([row("fitted", fitted.closeness), row("default", fitted.default_closeness)]);
    section(&format!("The samples' (parent, field, child) triples in {PREVIEWS} previews:"), &rows).trim().to_owned()
}

impl Show for Preset {
    fn show(&self) -> String {
        self.config.to_toml()
    }
}

impl Show for Vec<Preset> {
    fn show(&self) -> String {
        let row = |preset: &Preset| [&preset.name, &preset.author, &preset.description].map(String::clone);
        table([["NAME", "AUTHOR", "DESCRIPTION"].map(String::from)].into_iter().chain(self.iter().map(row)))
    }
}
