//! What one arm of an experiment has come to, from its events.

use std::collections::{HashMap, HashSet};

use espalier_campaign::{Event, Finding, Id, Saved};
use espalier_engine::EdgeSet;
use espalier_store::Figures;

use super::Arm;

const POINTS: f64 = 60.0;

pub struct Tally {
    arm: Arm,
    /// By its own programs.
    gained: EdgeSet,
    /// By the first runs of stored samples, which are no merit of its configuration.
    measured: EdgeSet,
    /// For each sample that it made, the nearest ancestor that the campaign has.
    roots: HashMap<Id, Option<Id>>,
    findings: HashSet<Id>,
    point_interval: f64,
}

impl Tally {
    pub fn new(arm: Arm, start: &Saved, seconds: u32) -> Self {
        let (gained, measured, roots) = Default::default();
        let findings = start.findings.iter().map(|finding| finding.id).collect();
        Self { arm, gained, measured, roots, findings, point_interval: f64::from(seconds) / (POINTS - 1.0) }
    }

    /// Returns a finding that is to be stored.
    pub fn count(&mut self, event: Event) -> Option<Finding> {
        match event {
            Event::Kept { entry, supersedes } => {
                self.roots.insert(entry.sample.id, self.root(entry.sample.parent));
                self.gained.extend(entry.measurement.filter(|_| supersedes.is_none())?.gained);
            }
            Event::Measured { measurement, .. } => self.measured.extend(measurement.gained),
            Event::Found(finding) => {
                if self.findings.insert(finding.id) && finding.parent.is_none() && !finding.known {
                    self.arm.new_findings.push(finding.id);
                }
                return Some(Finding { sample: self.root(finding.sample), ..*finding });
            }
            Event::Repeated { times, .. } => self.arm.repeats += times,
            Event::Progress(statistics) => {
                let Arm { figures, targets, history, .. } = &mut self.arm;
                (*figures, *targets) = (Figures::default().after(&statistics), statistics.targets);
                let last = history.last().copied().unwrap_or_default();
                if history.is_empty() || figures.seconds >= last.seconds + self.point_interval {
                    history.push(figures.since(&last));
                }
            }
            Event::Outdone { .. } | Event::Merged(_) | Event::Reconfigured | Event::Refused(_) | Event::Observed(_) => {
            }
        }
        None
    }

    pub fn beside(&self, other: &Self) -> Arm {
        let only_edges = self.gained.difference(&other.gained).filter(|&edge| !other.measured.contains(edge)).count();
        Arm { new_edges: self.gained.len() as u64, only_edges: only_edges as u64, ..self.arm.clone() }
    }

    fn root(&self, sample: Option<Id>) -> Option<Id> {
        self.roots.get(&sample?).copied().unwrap_or(sample)
    }
}
