//! Proposals. An agent wrote their reasons, so those are indented or kept to one line, and cannot pass for a diff.

use espalier_service::access::word;
use espalier_service::proposals::{Decision, Proposal, ProposalDetail, ProposalState};
use espalier_service::targets::TargetProgress;

use super::Show;
use super::format::{comment, date, section, table};

const REASON_CHARS: usize = 60;

impl Show for Vec<Proposal> {
    fn show(&self) -> String {
        if self.is_empty() {
            return "No proposals".into();
        }
        let row = |Proposal { number, state, motion, .. }: &Proposal| {
            let reason = motion.reason.lines().next().unwrap_or_default().chars().take(REASON_CHARS).collect();
            [number.to_string(), word(state), motion.author.clone(), motion.subject.clone(), reason]
        };
        let heading = ["NUMBER", "STATE", "AUTHOR", "SUBJECT", "REASON"].map(String::from);
        table([heading].into_iter().chain(self.iter().map(row)))
    }
}

impl Show for ProposalDetail {
    fn show(&self) -> String {
        let Self { proposal: Proposal { number, state, motion, decision }, changes, diff, preview } = self;
        let mut text = format!("Proposal {number} by {}, {}: {}\n", motion.author, date(motion.created), word(state));
        text.extend(motion.undoes.map(|number| format!("It takes back proposal {number}\n")));
        text.extend(motion.experiment.map(|number| format!("Its evidence: espalier experiment show {number}\n")));
        if *state == ProposalState::Stale {
            text += "A later change conflicts with it, so it cannot be accepted\n";
        }
        text += &section("Reason:", &comment(">", &motion.reason));
        let diff = if changes.is_empty() { diff.clone() } else { changes.show() };
        text += &section(&format!("Change to the {}:", motion.subject), &diff);
        if let Some(Decision { user, time, comment: remark }) = decision {
            return text + &section("Decided:", &format!("by {user}, {}\n{}", date(*time), comment(">", remark)));
        }
        let target = |TargetProgress { name, reached, edges }: &TargetProgress| {
            [name.clone(), format!("{reached} of {edges} edges")]
        };
        text += &section("Preview:", &table(preview.targets.iter().map(target)));
        text.extend(preview.programs.first().map(|program| section("Preview:", program)));
        text
    }
}
