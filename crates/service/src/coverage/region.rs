//! A part of an engine's code, as a user names it.

use std::collections::{BTreeSet, HashMap};
use std::fmt;
use std::ops::RangeInclusive;
use std::str::FromStr;

use espalier_ast::spelling::nearest;
use espalier_engine::{Detail, EdgeSet, SourceMap};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use wildmatch::WildMatch;

use super::{endings, require_lines, tidy};
use crate::{Error, Result};

const SUGGESTIONS: usize = 5;

/// `function:GLOB`, `file:GLOB`, `file:PATH:LINE` or `file:PATH:FROM-TO`.
///
/// A glob matches a whole name or its end: `FeedbackVector::New`, `parsing/*.cc`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(into = "String", try_from = "String")]
pub enum Region {
    Function { glob: String },
    File { glob: String, lines: Option<RangeInclusive<u32>> },
}

impl FromStr for Region {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text.split_once(':').filter(|(_, rest)| !rest.is_empty()) {
            Some(("function", glob)) => Ok(Self::Function { glob: glob.into() }),
            Some(("file", rest)) => {
                let Some((glob, range)) = rest.rsplit_once(':') else {
                    return Ok(Self::File { glob: tidy(rest), lines: None });
                };
                let (from, to) = range.split_once('-').unwrap_or((range, range));
                match (from.parse(), to.parse()) {
                    (Ok(from), Ok(to)) if from <= to => Ok(Self::File { glob: tidy(glob), lines: Some(from..=to) }),
                    _ => Err("lines are written as 120 or 120-180"),
                }
            }
            _ => Err("write function:GLOB, file:GLOB, file:PATH:LINE or file:PATH:FROM-TO"),
        }
    }
}

impl TryFrom<String> for Region {
    type Error = &'static str;

    fn try_from(text: String) -> Result<Self, Self::Error> {
        text.parse()
    }
}

impl From<Region> for String {
    fn from(region: Region) -> Self {
        region.to_string()
    }
}

impl fmt::Display for Region {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Self::Function { glob } => write!(formatter, "function:{glob}"),
            Self::File { glob, lines: None } => write!(formatter, "file:{glob}"),
            Self::File { glob, lines: Some(lines) } => {
                write!(formatter, "file:{glob}:{}-{}", lines.start(), lines.end())
            }
        }
    }
}

impl Region {
    /// A region without edges is an error, which says what comes close.
    pub(crate) fn edges(&self, map: &SourceMap) -> Result<EdgeSet> {
        match self {
            Self::Function { glob } => {
                let mut names = Names::new(glob, "::", str::to_owned);
                let edges = map.edges().filter(|&edge| map.function(edge).is_some_and(|name| names.matches(name)));
                let edges: EdgeSet = edges.collect();
                if edges.is_empty() { Err(names.unmatched("function", map.detail())) } else { Ok(edges) }
            }
            Self::File { glob, lines } => {
                require_lines(map)?;
                let mut names = Names::new(glob, "/", tidy);
                let places = map.edges().filter_map(|edge| Some((edge, map.place(edge)?)));
                let in_file: Vec<_> = places.filter(|(_, place)| names.matches(place.file)).collect();
                let lines = lines.clone().unwrap_or(0..=u32::MAX);
                let distance = |line: &u32| line.abs_diff(*line.clamp(lines.start(), lines.end()));
                match in_file.iter().map(|(_, place)| place.line).min_by_key(distance) {
                    None => Err(names.unmatched("file", map.detail())),
                    Some(nearest) if !lines.contains(&nearest) => Err(Error::NoBlockAt { file: glob.clone(), nearest }),
                    Some(_) => Ok(in_file.iter().filter(|(_, at)| lines.contains(&at.line)).map(|it| it.0).collect()),
                }
            }
        }
    }
}

/// Matches each distinct name once, and remembers them all for suggestions.
struct Names<'a> {
    glob: &'a str,
    separator: &'static str,
    spell: fn(&str) -> String,
    verdicts: HashMap<&'a str, bool>,
}

impl<'a> Names<'a> {
    fn new(glob: &'a str, separator: &'static str, spell: fn(&str) -> String) -> Self {
        Self { glob, separator, spell, verdicts: HashMap::new() }
    }

    fn matches(&mut self, name: &'a str) -> bool {
        *self.verdicts.entry(name).or_insert_with(|| {
            let pattern = WildMatch::new(self.glob);
            endings(&(self.spell)(name), self.separator).any(|ending| pattern.matches(ending))
        })
    }

    /// Suggests the shortest names that contain the glob's text, or else the ending that is nearest to it.
    fn unmatched(&self, what: &str, detail: Detail) -> Error {
        let names: BTreeSet<_> = self.verdicts.keys().map(|name| (self.spell)(name)).collect();
        let containing = |word: &str| {
            let word = word.to_lowercase();
            let mut found: Vec<_> = names.iter().filter(|name| name.to_lowercase().contains(&word)).collect();
            found.sort_by_key(|name| name.len());
            found.into_iter().take(SUGGESTIONS).map(String::as_str).collect::<Vec<_>>()
        };
        let text = self.glob.split(['*', '?']).max_by_key(|piece| piece.len()).unwrap_or(self.glob);
        let mut similar = containing(text);
        if similar.is_empty() {
            let depth = text.matches(self.separator).count();
            let ends = names.iter().filter_map(|name| {
                endings(name, self.separator).find(|ending| ending.matches(self.separator).count() <= depth)
            });
            similar = nearest(text, ends).map(containing).unwrap_or_default();
        }
        let hint = match detail {
            Detail::Addresses => format!(": {detail}"),
            _ => format!(". Similar: {}", similar.join(", ")),
        };
        Error::NoCode(format!("no {what} of the engine matches `{}`{hint}", self.glob))
    }
}
