//! Engines and their health.

use espalier_service::doctor::Diagnosis;
use espalier_service::engines::{Added, Check, Registration, Removed, Shell};

use super::Show;
use super::format::{section, table};

impl Show for Added {
    fn show(&self) -> String {
        let (verb, name) = (if self.replaced { "Replaced" } else { "Added" }, &self.engine.name);
        format!("{}{verb} {name}. Fuzz it with `espalier fuzz --engine {name}`", checks(&self.checks))
    }
}

impl Show for Vec<Registration> {
    fn show(&self) -> String {
        let row = |engine: &Registration| {
            let shell = match &engine.shell {
                Shell::Builtin => "built in".to_owned(),
                Shell::Reprl { path, args } | Shell::Stock { path, args } => {
                    format!("{} {}", path.display(), args.join(" "))
                }
            };
            [engine.name.clone(), engine.profile.clone(), shell]
        };
        table([["NAME", "PROFILE", "SHELL"].map(String::from)].into_iter().chain(self.iter().map(row)))
    }
}

impl Show for Removed {
    fn show(&self) -> String {
        format!("Removed {}", self.removed)
    }
}

impl Show for Diagnosis {
    fn show(&self) -> String {
        let engines =
            self.engines.iter().map(|engine| section(&format!("Engine {}", engine.name), &checks(&engine.checks)));
        let verdict = if self.healthy { "All is well" } else { "Mend what is marked FAILED" };
        format!(
            "{}{}\n{verdict}",
            section("This machine", &checks(&self.machine)).trim_start(),
            engines.collect::<String>()
        )
    }
}

fn checks(checks: &[Check]) -> String {
    let line = |check: &Check| {
        format!("{:6}  {:11}  {}\n", if check.passed { "ok" } else { "FAILED" }, check.name, check.detail)
    };
    checks.iter().map(line).collect()
}
