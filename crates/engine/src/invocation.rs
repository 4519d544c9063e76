//! An engine's flags one by one, and how to run it without Espalier.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use crate::Engine;

/// Before one of the engine's own flags, it leaves that flag out.
const WITHOUT: char = '!';
/// What a shell needs in order to speak REPRL, and must not have in order to run a file.
const REPRL_FLAG: &str = "--reprl";

/// A command line that needs no Espalier.
pub struct Invocation {
    pub env: BTreeMap<String, String>,
    /// The program, and then its arguments.
    pub words: Vec<String>,
}

impl Engine {
    /// The profile's flags, the registration's, then `flags`. Some shells refuse a flag that is given twice.
    pub fn all_flags(&self, flags: &[String]) -> Vec<String> {
        let own = self.own_args();
        let from_profile = self.profile().flags.iter().filter(|flag| !own.contains(flag) && !flags.contains(flag));
        let is_left_out = |flag: &String| flags.iter().any(|other| other.strip_prefix(WITHOUT) == Some(flag));
        from_profile
            .chain(own)
            .chain(flags)
            .filter(|flag| !flag.starts_with(WITHOUT) && !is_left_out(flag))
            .cloned()
            .collect()
    }

    /// Those of [`Self::all_flags`] that turn on what has not shipped.
    pub fn experimental_flags(&self, flags: &[String]) -> Vec<String> {
        let mut all = self.all_flags(flags);
        all.retain(|flag| self.profile().experimental_flags.iter().any(|pattern| pattern.0.is_match(flag)));
        all
    }

    /// Those of [`Self::all_flags`] that a finding might do without: the added and the experimental ones.
    pub fn dispensable_flags(&self, flags: &[String]) -> Vec<String> {
        let (mut all, experimental) = (self.all_flags(flags), self.experimental_flags(flags));
        all.retain(|flag| flags.contains(flag) || experimental.contains(flag));
        all
    }

    /// `flags`, changed so that the engine does not get this one.
    pub fn without_flag(&self, flags: &[String], flag: &String) -> Vec<String> {
        let mut rest: Vec<_> = flags.iter().filter(|other| *other != flag).cloned().collect();
        if self.all_flags(&rest).contains(flag) {
            rest.push(format!("{WITHOUT}{flag}"));
        }
        rest
    }

    /// What runs the file whose name follows. None where the profile does not say that the shell can.
    pub fn file_invocation(&self, flags: &[String]) -> Option<Invocation> {
        let before_file =
            if self.is_builtin() { &vec!["--script".into()] } else { self.profile().run_file.as_ref()? };
        let mut invocation = self.invocation(flags);
        invocation.words.retain(|word| word != REPRL_FLAG);
        invocation.words.extend_from_slice(before_file);
        Some(invocation)
    }

    /// What starts the shell for a REPRL client. None where only Espalier can do that.
    pub fn reprl_invocation(&self, flags: &[String]) -> Option<Invocation> {
        (!self.is_builtin() && self.profile().stock.is_none()).then(|| self.invocation(flags))
    }

    /// JavaScript that defines what a script uses of the globals that Espalier adds to the engine's usual shell.
    pub fn stand_ins(&self, script: &str) -> Option<String> {
        let used = self.profile().stand_ins.iter().filter(|(name, _)| script.contains(*name));
        let lines: Vec<_> = used.map(|(name, value)| format!("globalThis.{name} ??= {value};")).collect();
        (!lines.is_empty()).then(|| lines.join("\n"))
    }

    /// The first line that the engine prints for its profile's `version_flag`.
    pub fn version(&self) -> Option<String> {
        if self.is_builtin() {
            return Some(format!("QuickJS-ng {}, with assertions", espalier_quickjs::VERSION));
        }
        let mut command = Command::new(self.path());
        let output =
            command.arg(self.profile().version_flag.as_ref()?).env_clear().stdin(Stdio::null()).output().ok()?;
        let version = String::from_utf8_lossy(&output.stdout).lines().next().map(crate::outcome::printable);
        version.filter(|_| output.status.success())
    }

    fn invocation(&self, flags: &[String]) -> Invocation {
        // The built-in shell is not on disk. `qjs` is the same engine's own.
        let program = if self.is_builtin() { "qjs".into() } else { self.path().display().to_string() };
        // Outside the sandbox a sanitizer can name its frames.
        let env = self.profile().env.iter().map(|(name, value)| (name.clone(), value.replace(":symbolize=0", "")));
        Invocation { env: env.collect(), words: [vec![program], self.all_flags(flags)].concat() }
    }
}
