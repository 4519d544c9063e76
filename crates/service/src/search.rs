//! Finding samples, and giving them priorities, tags and shares of the time.

use espalier_campaign::Id;
pub use espalier_campaign::{Ending, Origin, Priority};
pub use espalier_store::{Adjustment, SampleOrder};
use espalier_store::{SampleFilter, Search, Store};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::api::{Page, Paging};
use crate::corpus::{self, SampleSummary};
use crate::{Error, Result, Scope};

/// A sample of the active corpus must meet all that is given.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Query {
    pub selector: Option<String>,
    /// Part of the source, as Espalier prints it.
    pub text: Option<String>,
    pub origin: Option<Origin>,
    pub priority: Option<Priority>,
    pub tag: Option<String>,
}

#[derive(Debug, Serialize, Deserialize)]
pub struct Found {
    /// Oldest first.
    pub samples: Vec<SampleSummary>,
    /// There are matches beyond the limit.
    pub more: bool,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Counted {
    pub matches: usize,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Selection {
    /// The first digits of each one's id.
    Ids(Vec<String>),
    Matches(Query),
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Adjusted {
    pub adjusted: usize,
}

/// A [`Query`], with further filters and an order.
#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Listing {
    #[serde(flatten)]
    pub query: Query,
    /// How it ended on the engine that the campaign last ran on.
    pub outcome: Option<Ending>,
    pub has_plan: Option<bool>,
    /// Only the children of this sample: its id, or the first digits.
    pub parent: Option<String>,
    /// Without one, the newest come first.
    pub order: Option<SampleOrder>,
}

/// A selector or a text has the whole corpus searched. All else is answered from an index.
pub fn page(scope: &Scope, listing: &Listing, paging: Paging) -> Result<Page<SampleSummary>> {
    let (store, rows) = (scope.open()?, paging.range()?);
    let &Listing { ref query, outcome, has_plan, ref parent, order } = listing;
    let is_search = query.selector.is_some() || query.text.is_some();
    let matches = is_search.then(|| query.run(&store, scope, usize::MAX)).transpose()?;
    let parent = parent.as_ref().map(|id| corpus::find(&store, scope, id)).transpose()?;
    let hidden = Vec::from_iter(corpus::hidden(&store, scope)?);
    let filter = SampleFilter {
        origin: query.origin,
        priority: query.priority,
        outcome,
        has_plan,
        tag: query.tag.as_deref(),
        parent: parent.map(|stored| stored.entry.sample.id),
        among: matches.as_deref(),
        except: &hidden,
    };
    let (samples, total) = store.campaign(&scope.campaign).page(&filter, order.unwrap_or_default(), rows)?;
    Ok(paging.page(samples.iter().map(|stored| corpus::summarise(scope, stored)).collect(), total as usize))
}

/// It stops at the limit, so a selector that most samples match is as quick as a rare one.
pub fn search(scope: &Scope, query: &Query, limit: usize) -> Result<Found> {
    let store = scope.open()?;
    let ids = query.run(&store, scope, limit.saturating_add(1))?;
    let summary = |id: &Id| Ok(corpus::summarise(scope, &corpus::find(&store, scope, &id.to_string())?));
    Ok(Found { samples: ids.iter().take(limit).map(summary).collect::<Result<_>>()?, more: ids.len() > limit })
}

pub fn count(scope: &Scope, query: &Query) -> Result<Counted> {
    Ok(Counted { matches: query.run(&scope.open()?, scope, usize::MAX)?.len() })
}

/// Changes all of the samples or none.
pub fn adjust(scope: &Scope, selection: &Selection, adjustment: &Adjustment) -> Result<Adjusted> {
    adjustment.add_tags.iter().try_for_each(|tag| crate::check_name("a tag", tag))?;
    if adjustment.share.is_some_and(|share| !(0.0..=1.0).contains(&share)) {
        return Err(Error::Share);
    }
    let store = scope.open()?;
    let mut ids = match selection {
        Selection::Ids(ids) => {
            ids.iter().map(|id| Ok(corpus::find(&store, scope, id)?.entry.sample.id)).collect::<Result<_>>()?
        }
        Selection::Matches(query) => query.run(&store, scope, usize::MAX)?,
    };
    ids.sort_unstable();
    ids.dedup();
    store.campaign(&scope.campaign).adjust(&ids, adjustment)?;
    Ok(Adjusted { adjusted: ids.len() })
}

impl Query {
    fn run(&self, store: &Store, scope: &Scope, limit: usize) -> Result<Vec<Id>> {
        let search = Search {
            selector: self.selector.as_deref().map(str::parse).transpose()?,
            text: self.text.as_deref(),
            origin: self.origin,
            priority: self.priority,
            tag: self.tag.as_deref(),
        };
        let hidden = corpus::hidden(store, scope)?;
        let found = store.campaign(&scope.campaign).search(&search, limit, crate::cores())?;
        Ok(found.into_iter().filter(|id| !hidden.contains(id)).collect())
    }
}
