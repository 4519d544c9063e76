//! Relatives by their trees. The summaries that searches use say which kinds, nestings and values a tree has.

use espalier_ast::selector::summarize;

use super::{Member, Relative, Subject};
use crate::{Result, Source};

const FEATURES: usize = 1 << 16;

/// The score is the weight of the features that both have, over that of those that either has. Rare ones weigh more.
pub(super) fn links(subject: &Subject, limit: usize) -> Result<Vec<Relative<Member>>> {
    let summary = summarize(&Source { name: "the program".into(), text: subject.source.clone() }.parse(None)?);
    let (mut holders, mut samples) = (vec![0.0_f64; FEATURES], 0.0);
    subject.campaign().each_summary(|_, summary| {
        samples += 1.0;
        features(summary).for_each(|feature| holders[feature] += 1.0);
    })?;
    let weights: Vec<f64> = holders.iter().map(|holders| ((samples + 2.0) / (holders + 1.0)).ln()).collect();
    let mut is_own = vec![false; FEATURES];
    features(&summary).for_each(|feature| is_own[feature] = true);
    let own_weight: f64 = features(&summary).map(|feature| weights[feature]).sum();
    let compare = |member, other: &[u8]| {
        let (mut shared, mut both, mut either) = (0, 0.0, own_weight);
        for feature in features(other) {
            if is_own[feature] {
                (shared, both) = (shared + 1, both + weights[feature]);
            } else {
                either += weights[feature];
            }
        }
        (member, both / either, shared)
    };

    let mut scores = Vec::new();
    subject.campaign().each_summary(|id, other| scores.push(compare(Member::Sample(id), other)))?;
    scores.sort_by(|first, second| second.1.total_cmp(&first.1));
    // One may be the subject itself.
    scores.truncate(limit + 1);
    for finding in subject.latest_findings()? {
        let tree = espalier_ast::parse(&finding.reproducer, None).ok();
        scores.extend(tree.map(|tree| compare(Member::Finding(finding.id), &summarize(&tree))));
    }
    let own = features(&summary).count();
    let link = |(relative, score, shared)| Relative {
        relative,
        score,
        why: format!("has {shared} of its {own} kinds, nestings and values"),
    };
    Ok(scores.into_iter().map(link).collect())
}

fn features(summary: &[u8]) -> impl Iterator<Item = usize> {
    summary.as_chunks().0.iter().map(|&feature| u16::from_le_bytes(feature).into())
}
