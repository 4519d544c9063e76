//! Chooses few entries that reach all that the search did.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::catalog::ApiId;
use crate::instrument::ProbeId;
use crate::node::Ending;
use crate::project::Project;
use crate::search::Entry;

/// An entry, and the goals that it has to keep when it shrinks.
pub struct Pick<'a> {
    pub entry: &'a Entry,
    pub duties: Vec<ProbeId>,
}

/// Takes the chosen ones out of `entries`. `covered` says which probes earlier cases reach.
pub fn cover<'a>(project: &Project, entries: &mut Vec<&'a Entry>, covered: &[bool]) -> Vec<Pick<'a>> {
    let mut covered = covered.to_vec();
    let fresh = |entry: &Entry, covered: &[bool]| -> Vec<ProbeId> {
        entry.goals.iter().copied().filter(|&goal| !covered[goal] && project.wants(goal)).collect()
    };
    // Better grades first, and then the most goals for the length of the test.
    let worth = |entry: &Entry, gain: usize| (entry.grade, gain * 1000 / (entry.call.size() + 10));
    let mut queue: BinaryHeap<_> =
        entries.iter().enumerate().map(|(index, entry)| (worth(entry, entry.goals.len()), Reverse(index))).collect();
    let mut picks = Vec::new();
    let mut taken = vec![false; entries.len()];
    while let Some((estimate, Reverse(index))) = queue.pop() {
        let entry = entries[index];
        let duties = fresh(entry, &covered);
        if duties.is_empty() {
            continue;
        }
        if worth(entry, duties.len()) < estimate {
            queue.push((worth(entry, duties.len()), Reverse(index)));
            continue;
        }
        duties.iter().for_each(|&goal| covered[goal] = true);
        taken[index] = true;
        picks.push(Pick { entry, duties });
    }
    let mut taken = taken.into_iter();
    entries.retain(|_| taken.next() == Some(false));
    picks
}

/// An ordinary call of a function that the cover tests only by way of others.
pub fn example<'a>(project: &Project, entries: &[&'a Entry], api: ApiId) -> Option<Pick<'a>> {
    let unit = project.map.unit_of(&project.catalog.apis[api], &project.catalog.files);
    let own = |entry: &Entry| -> Vec<_> {
        entry.goals.iter().copied().filter(|&goal| Some(project.map.probes[goal].unit) == unit).collect()
    };
    let usable = entries
        .iter()
        .filter(|entry| entry.api == api && !entry.loose && matches!(entry.ending, Ending::Returned | Ending::Threw));
    let entry =
        usable.max_by_key(|entry| (entry.ending == Ending::Returned, own(entry).len(), Reverse(entry.call.size())))?;
    Some(Pick { entry, duties: own(entry) })
}
