//! Relatives by rare coverage. No sample's full coverage is stored, so the likeliest are run again.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use espalier_engine::{EdgeSet, Executor, Outcome};
use espalier_store::{SampleFilter, SampleOrder};

use super::{Member, Relative, Subject};
use crate::engines::{self, EngineChoice};
use crate::{Result, config};

/// How many samples are run of each of the three kinds that [`candidates`] takes.
const OF_EACH_KIND: usize = 48;
const TIMEOUT: Duration = Duration::from_secs(1);
/// No further candidate is run after this long.
const PATIENCE: Duration = Duration::from_secs(10);
/// An edge is rare if no more than one in this many of the candidates reach it.
const RARE: usize = 4;

/// The score is a candidate's part of the subject's rare edges, each of which weighs less the more candidates reach it.
pub(super) fn links(subject: &Subject) -> Result<Vec<Relative<Member>>> {
    let Subject { store, scope, .. } = *subject;
    let engine = EngineChoice::default().resolve(store, scope)?;
    let mut executor = engines::executor(&engine, &config::in_force(store, scope)?)?;
    let own = reach(&mut executor, &subject.script)?;
    executor.mute_all()?;
    executor.unmute(own.iter())?;

    let deadline = Instant::now() + PATIENCE;
    let mut shares = Vec::new();
    for (member, script) in candidates(subject, &own, &executor)?.into_iter().take_while(|_| Instant::now() < deadline)
    {
        let edges = reach(&mut executor, &script)?;
        shares.push((member, own.iter().filter(|&edge| edges.contains(edge)).collect::<Vec<_>>()));
    }
    let mut holders = HashMap::<u32, usize>::new();
    shares.iter().flat_map(|(_, edges)| edges).for_each(|&edge| *holders.entry(edge).or_default() += 1);
    holders.retain(|_, &mut holders| holders <= (shares.len() / RARE).max(1));

    let weight = |edge: &u32| 1.0 / holders[edge] as f64;
    let whole = holders.keys().map(weight).sum::<f64>().max(f64::MIN_POSITIVE);
    let map = engine.source_map()?;
    let link = |(relative, mut edges): (Member, Vec<u32>)| {
        edges.retain(|edge| holders.contains_key(edge));
        let rarest = edges.iter().min_by_key(|edge| holders[edge]).and_then(|&edge| map.function(edge));
        let place = rarest.map(|function| format!(", the rarest in {function}")).unwrap_or_default();
        let why = format!("reaches {} of its {} rare edges{place}", edges.len(), holders.len());
        Relative { relative, score: edges.iter().map(weight).sum::<f64>() / whole, why }
    };
    Ok(shares.into_iter().map(link).collect())
}

/// An engine may die before it reports its edges. A trace is slower, and has them up to the crash.
fn reach(executor: &mut Executor, script: &str) -> Result<EdgeSet> {
    let execution = executor.run(script, TIMEOUT)?;
    match execution.outcome {
        Outcome::Crashed(_) => Ok(executor.trace(script, TIMEOUT)?.into_iter().collect()),
        _ => Ok(execution.edges.clone()),
    }
}

/// The latest samples that were first to reach one of the subject's edges, as those took longest to find; its nearest
/// kin; the newest samples, which tell what is common; and the findings.
fn candidates(subject: &Subject, own: &EdgeSet, executor: &Executor) -> Result<Vec<(Member, String)>> {
    let campaign = subject.campaign();
    let credits = campaign.credits(executor.engine().build_id())?.into_iter().rev();
    let owners = credits.filter(|(_, gained)| gained.iter().any(|edge| own.contains(edge))).map(|(id, _)| id);
    let (parent, children) =
        subject.sample.map(|id| campaign.next_of_kin(id, OF_EACH_KIND as u32)).transpose()?.unwrap_or_default();
    let (newest, _) = campaign.page(&SampleFilter::default(), SampleOrder::Newest, 0..OF_EACH_KIND)?;
    let kin = subject.sample.into_iter().chain(parent).chain(children);
    let mut ids: Vec<_> =
        owners.take(OF_EACH_KIND).chain(kin).chain(newest.iter().map(|it| it.entry.sample.id)).collect();
    ids.sort_unstable();
    ids.dedup();

    let mut candidates = Vec::new();
    for id in ids {
        candidates
            .extend(subject.other(id)?.map(|stored| (Member::Sample(id), stored.entry.sample.script().into_owned())));
    }
    let findings = subject.latest_findings()?.into_iter();
    candidates.extend(findings.map(|finding| (Member::Finding(finding.id), finding.reproducer.to_string())));
    candidates.retain(|(member, _)| *member != subject.member);
    Ok(candidates)
}
