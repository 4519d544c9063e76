//! Results that are one program, or about one.

use espalier_service::fuzz::FindingKind;
use espalier_service::playground::{Examined, Ran, Reduced};
use espalier_service::syntax::{Ast, Printed};

use super::Show;
use super::format::{count, optional};

impl Show for Ast {
    fn show(&self) -> String {
        self.0.to_string()
    }
}

impl Show for Printed {
    const IS_PROGRAM: bool = true;

    fn show(&self) -> String {
        self.source.clone()
    }
}

impl Show for Reduced {
    const IS_PROGRAM: bool = true;

    fn show(&self) -> String {
        self.source.clone()
    }
}

impl Show for Ran {
    fn show(&self) -> String {
        let output: String = self.output.lines().flat_map(|line| [line, "\n"]).collect();
        let examined: String = self.oracles.iter().map(|examined| format!("\n{}", examined.show())).collect();
        let differences: String = (self.findings.iter())
            .filter(|finding| !self.detail.contains(&finding.fault))
            .map(|finding| format!("\n\n{}\n{}", finding.signature, finding.output.trim_end()))
            .collect();
        let (milliseconds, edges) = (self.seconds * 1000.0, count(self.edges, "edge"));
        let coverage = optional(self.coverage.as_ref().map(Show::show));
        let added = optional(self.added.map(|id| format!("It is in the corpus as {id}")));
        format!(
            "{output}The program {} ({milliseconds:.1} ms, {edges}){examined}{differences}\n{coverage}{added}",
            self.detail
        )
    }
}

impl Show for Examined {
    fn show(&self) -> String {
        let (oracle, compared) = (self.oracle.name(), &self.compared);
        match (&self.obstacle, self.oracle) {
            (Some(obstacle), _) => format!("The {oracle} oracle could not compare it, as {obstacle}"),
            (None, FindingKind::Jit) => format!("The {oracle} oracle compared it in {}", compared.join(", ")),
            (None, _) => format!("The {oracle} oracle compared {}", count(compared.len() as u64, "function")),
        }
    }
}
