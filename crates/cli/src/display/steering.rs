//! Previews, plans, searches and lineages.

use espalier_service::lineage::Step;
use espalier_service::plans::SamplePlan;
use espalier_service::preview::{Preview, Previewed};
use espalier_service::search::{Adjusted, Counted, Found, Origin};
use espalier_service::syntax::Place;
use serde::{Serialize, Serializer};

use super::Show;
use super::campaign::origin;
use super::format::{comment, count, number, optional, percent, section, table, word};

/// A preview whose JSON is the list of its programs.
pub struct Programs(pub Preview);

impl Serialize for Programs {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.0.programs.serialize(serializer)
    }
}

impl Show for Programs {
    const IS_PROGRAM: bool = true;

    fn show(&self) -> String {
        let Preview { programs, node_mix } = &self.0;
        let program = |Previewed { source, mutations, seed, diff, .. }: &Previewed| {
            let changes = mutations
                .iter()
                .map(|change| format!("// {}: {}\n", word(change.mutator), change.detail.escape_debug()));
            format!("// seed {seed}\n{}{}\n", changes.collect::<String>(), diff.as_ref().unwrap_or(source))
        };
        let total: usize = node_mix.iter().map(|(_, nodes)| nodes).sum();
        let row = |(kind, nodes): &(String, usize)| {
            [kind.clone(), number(*nodes as u64), percent(*nodes as f64 / total as f64)]
        };
        let mix = section(
            &format!("Node mix of {}", count(programs.len() as u64, "program")),
            &table(node_mix.iter().map(row)),
        );
        programs.iter().map(program).chain([comment("//", mix.trim_start())]).collect()
    }
}

impl Show for Vec<Place> {
    fn show(&self) -> String {
        // Not a table: one deep path would widen every line.
        self.iter().map(|place| format!("{:<40}  {:<24}  {}\n", place.path, place.kind, place.excerpt)).collect()
    }
}

impl Show for SamplePlan {
    fn show(&self) -> String {
        let heading = match self.is_default {
            true => {
                format!("Sample {} has the default plan, which leaves everything to the configuration.", self.sample)
            }
            false => format!("The plan of sample {}.", self.sample),
        };
        let rule =
            |(index, places): (usize, &Vec<Place>)| section(&format!("rule[{index}] holds for:"), &places.show());
        let places: String = self.places.iter().enumerate().map(rule).collect();
        format!("# {heading}\n\n{}\n{}", self.plan.to_toml(), comment("#", places.trim_start()))
    }
}

impl Show for Found {
    fn show(&self) -> String {
        match (&self.samples[..], self.more) {
            ([], false) => "No sample matches".to_owned(),
            (_, false) => self.samples.show(),
            ([], true) => "Some samples match".to_owned(),
            (_, true) => format!("{}More samples match: raise --limit, or --count them", self.samples.show()),
        }
    }
}

impl Show for Counted {
    fn show(&self) -> String {
        count(self.matches as u64, "sample")
    }
}

impl Show for Adjusted {
    fn show(&self) -> String {
        format!("Changed {}", count(self.adjusted as u64, "sample"))
    }
}

impl Show for Vec<Step> {
    fn show(&self) -> String {
        let step = |Step { sample, mutations, diff }: &Step| {
            let verb = if sample.origin == Origin::Minimised { "kept" } else { "gained" };
            let edges = optional(sample.edges.map(|edges| format!(", {verb} {}", count(edges, "edge"))));
            let mutations = table(mutations.iter().map(|change| [word(change.mutator), change.detail.clone()]));
            format!("{} {}{edges}\n{}{diff}", sample.id, origin(sample), comment("   ", &mutations))
        };
        self.iter().map(step).collect::<Vec<_>>().join("\n")
    }
}
