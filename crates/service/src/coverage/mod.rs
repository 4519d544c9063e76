//! Coverage in the engine's own terms: functions, files and lines.

mod lines;
pub(crate) mod patch;
mod region;
mod sample;
mod summary;
mod targets;

pub use espalier_engine::Detail;
use espalier_engine::{EdgeSet, Engine, SourceMap};
use espalier_store::Store;
pub use lines::{Annotated, AnnotatedLine, Lcov, annotate, annotate_with_any, lcov};
pub use region::Region;
pub(crate) use sample::of_script;
pub use sample::{Block, DiffRequest, Difference, Path, Reaching, Replayed, SampleCoverage, Subject, diff, reaching};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use summary::{Grouping, Row, Summary, summary, unreached};
pub use targets::Target;

use crate::engines::EngineChoice;
use crate::{Error, Result, Scope};

/// Which code a question is about.
#[derive(Debug, Serialize, Deserialize)]
pub struct CoverageRequest {
    pub engine: EngineChoice,
    /// Without one, all of the engine.
    pub within: Option<Region>,
}

/// How many of some edges have been reached.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Share {
    pub reached: u64,
    pub edges: u64,
}

impl Share {
    fn count(&mut self, reached: bool) {
        self.reached += u64::from(reached);
        self.edges += 1;
    }
}

/// A campaign as it stands on the present build of an engine.
struct Measured {
    engine: Engine,
    reached: EdgeSet,
    /// How many samples have not run on it yet.
    unmeasured: u64,
}

impl Measured {
    fn load(store: &Store, scope: &Scope, engine: Engine) -> Result<Self> {
        let (reached, unmeasured) = store.campaign(&scope.campaign).reached(engine.build_id())?;
        Ok(Self { engine, reached: reached.into_iter().collect(), unmeasured })
    }

    /// For a report, which would be all zeros if the campaign had not run on this build.
    fn require(scope: &Scope, choice: &EngineChoice) -> Result<Self> {
        let store = scope.open()?;
        let measured = Self::load(&store, scope, choice.resolve(&store, scope)?)?;
        if measured.reached.is_empty() {
            return Err(Error::NotMeasured { campaign: scope.campaign.clone(), engine: measured.engine.name().into() });
        }
        Ok(measured)
    }
}

impl CoverageRequest {
    fn edges(&self, map: &SourceMap) -> Result<EdgeSet> {
        self.within.as_ref().map_or_else(|| Ok(map.edges().collect()), |region| region.edges(map))
    }
}

fn require_lines(map: &SourceMap) -> Result<()> {
    if map.detail() == Detail::Lines { Ok(()) } else { Err(Error::NoLines(map.detail())) }
}

/// A path as a compiler recorded it, without `.` and `..`. Builds run in a folder of their own, so what
/// remains of a relative one usually starts at the top of the source tree.
fn tidy(path: &str) -> String {
    let mut parts = Vec::new();
    for part in path.split('/').filter(|part| !matches!(*part, "" | ".")) {
        if part == ".." {
            parts.pop();
        } else {
            parts.push(part);
        }
    }
    format!("{}{}", if path.starts_with('/') { "/" } else { "" }, parts.join("/"))
}

/// The whole name, then what follows each separator in it.
fn endings<'a>(name: &'a str, separator: &'a str) -> impl Iterator<Item = &'a str> {
    std::iter::successors(Some(name), move |name| Some(name.split_once(separator)?.1))
}
