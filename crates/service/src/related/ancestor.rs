//! Relatives by descent: a walk through parents and children, nearest first.

use std::collections::{HashMap, VecDeque};

use espalier_campaign::Id;

use super::{Member, Relative, Subject};
use crate::Result;

/// The walk ends when it has come to so many samples.
const FAMILY: usize = 2000;
/// Of one sample.
const CHILDREN: u32 = 200;

/// The way from the subject to a relative: up to a common ancestor, then down.
#[derive(Clone, Copy)]
struct Way {
    ancestor: Id,
    up: u32,
    down: u32,
}

pub(super) fn links(subject: &Subject) -> Result<Vec<Relative<Member>>> {
    let Some(start) = subject.sample else { return Ok(Vec::new()) };
    let (mut ways, mut links) = (HashMap::new(), Vec::new());
    let mut queue = VecDeque::from([(start, Way { ancestor: start, up: 0, down: 0 })]);
    while let Some((id, way)) = queue.pop_front().filter(|_| ways.len() < FAMILY) {
        if ways.contains_key(&id) {
            continue;
        }
        ways.insert(id, way);
        links.push(way.to(Member::Sample(id)));
        let (parent, children) = subject.campaign().next_of_kin(id, CHILDREN)?;
        queue.extend(parent.map(|parent| (parent, Way { ancestor: parent, up: way.up + 1, down: 0 })));
        queue.extend(children.into_iter().map(|child| (child, Way { down: way.down + 1, ..way })));
    }
    links.extend(subject.findings.iter().filter_map(|finding| {
        let way = ways.get(&finding.outline.sample?)?;
        Some(Way { down: way.down + 1, ..*way }.to(Member::Finding(finding.id)))
    }));
    Ok(links)
}

impl Way {
    fn to(self, relative: Member) -> Relative<Member> {
        let why = match self {
            Self { up: 0, down: 0, .. } => "it comes from this sample".to_owned(),
            Self { up, down: 0, .. } => format!("an ancestor, {up} up"),
            Self { up: 0, down, ancestor } => format!("a descendant of {ancestor}, {down} down"),
            Self { up, down, ancestor } => format!("shares the ancestor {ancestor}: {up} up and {down} down"),
        };
        Relative { relative, score: 1.0 / f64::from(1 + self.up + self.down), why }
    }
}
