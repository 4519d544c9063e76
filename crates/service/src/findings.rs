//! What a campaign has found.

pub use espalier_campaign::Finding;

use crate::{Error, Result, Scope};

/// Oldest first.
pub fn list(scope: &Scope) -> Result<Vec<Finding>> {
    Ok(scope.open()?.campaign(&scope.campaign).findings()?)
}

/// The finding whose id begins with these digits.
pub fn show(scope: &Scope, id: &str) -> Result<Finding> {
    let mut findings = list(scope)?;
    findings.retain(|finding| finding.id.to_string().starts_with(id));
    Error::only_match(findings, "finding", id)
}
