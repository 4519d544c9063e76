//! Chooses few entries that reach all that the search did.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use crate::catalog::ApiId;
use crate::input::Theme;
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
    let Project { catalog, map, .. } = project;
    let units: Vec<_> = catalog.apis.iter().map(|api| map.unit_of(api, &catalog.files)).collect();
    let mut covered = covered.to_vec();
    // A branch is best tested by a call of its own function, since that call's result is what is asserted.
    let is_direct = |entry: &Entry, goal: ProbeId| {
        !entry.loose
            && entry.ending != Ending::Crashed
            && units[entry.api] == Some(map.probes[goal].unit)
            && entry.direct.contains(&goal)
    };
    let mut picks = greedy(entries, &mut covered, |entry, goal| is_direct(entry, goal) && project.wants(goal));
    // They compete again for the other goals.
    let mut spare: Vec<_> = picks.iter().map(|pick| pick.entry).collect();
    spare.append(entries);
    for pick in greedy(&mut spare, &mut covered, |_, goal| project.wants(goal)) {
        match picks.iter_mut().find(|earlier| std::ptr::eq(earlier.entry, pick.entry)) {
            Some(earlier) => earlier.duties.extend(pick.duties),
            None => picks.push(pick),
        }
    }
    *entries = spare;
    entries.retain(|&entry| picks.iter().all(|pick| !std::ptr::eq(pick.entry, entry)));
    picks
}

fn greedy<'a>(
    entries: &mut Vec<&'a Entry>,
    covered: &mut [bool],
    counts: impl Fn(&Entry, ProbeId) -> bool,
) -> Vec<Pick<'a>> {
    let fresh = |entry: &Entry, covered: &[bool]| -> Vec<ProbeId> {
        entry.goals.iter().copied().filter(|&goal| !covered[goal] && counts(entry, goal)).collect()
    };
    // Better grades first, then values of one kind, and then the most goals for the length of the test.
    let worth =
        |entry: &Entry, gain: usize| (entry.grade, entry.theme != Theme::Mixed, gain * 1000 / (entry.call.size() + 10));
    let mut queue: BinaryHeap<_> =
        entries.iter().enumerate().map(|(index, entry)| (worth(entry, entry.goals.len()), Reverse(index))).collect();
    let mut picks = Vec::new();
    let mut taken = vec![false; entries.len()];
    while let Some((estimate, Reverse(index))) = queue.pop() {
        let entry = entries[index];
        let duties = fresh(entry, covered);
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
        entry
            .goals
            .iter()
            .copied()
            .filter(|&goal| entry.direct.contains(&goal) && Some(project.map.probes[goal].unit) == unit)
            .collect()
    };
    let usable = entries
        .iter()
        .filter(|entry| entry.api == api && !entry.loose && matches!(entry.ending, Ending::Returned | Ending::Threw));
    let entry = usable.max_by_key(|entry| {
        (entry.ending == Ending::Returned, own(entry).len(), entry.outcome != "undefined", Reverse(entry.call.size()))
    })?;
    Some(Pick { entry, duties: own(entry) })
}
