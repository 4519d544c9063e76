//! What a campaign has reached, line by line.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CoverageRequest, Measured, Share, endings, require_lines, tidy};
use crate::{Error, Result, Scope};

/// For each file, the edges that begin on each line.
type Lines = BTreeMap<String, BTreeMap<u32, Share>>;

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Lcov {
    pub lcov: String,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct Annotated {
    pub file: PathBuf,
    pub lines: Vec<AnnotatedLine>,
}

#[derive(Debug, Serialize, Deserialize, JsonSchema)]
pub struct AnnotatedLine {
    pub line: u32,
    /// Of the edges that begin on it.
    #[serde(flatten)]
    pub share: Share,
    pub text: String,
}

/// Each edge is a branch of its line. The files that `sources` holds are given the paths that they have there.
pub fn lcov(scope: &Scope, request: &CoverageRequest, sources: Option<&Path>) -> Result<Lcov> {
    let record = |(file, lines): (String, BTreeMap<u32, Share>)| {
        let path = sources.and_then(|folder| find_source(folder, &file)).unwrap_or_else(|| file.into());
        let data = lines.iter().map(|(line, share)| format!("DA:{line},{}\n", share.reached.min(1)));
        let branches = lines.iter().filter(|(_, share)| share.edges > 1).flat_map(|(line, share)| {
            (0..share.edges).map(move |edge| format!("BRDA:{line},0,{edge},{}\n", u8::from(edge < share.reached)))
        });
        let (body, hit) =
            (data.chain(branches).collect::<String>(), lines.values().filter(|it| it.reached > 0).count());
        format!("SF:{}\n{body}LF:{}\nLH:{hit}\nend_of_record\n", path.display(), lines.len())
    };
    Ok(Lcov { lcov: lines(scope, request)?.into_iter().map(record).collect() })
}

/// The source of the request's region, from its first edge to its last, in each file that `sources` holds.
pub fn annotate(scope: &Scope, request: &CoverageRequest, sources: &Path) -> Result<Vec<Annotated>> {
    let files = lines(scope, request)?;
    let mut annotated = Vec::new();
    for (name, shares) in &files {
        let Some(file) = find_source(sources, name) else { continue };
        let bytes = fs::read(&file).map_err(Error::at(&file))?;
        let (first, last) = (shares.keys().next().copied().unwrap_or(1), shares.keys().last().copied().unwrap_or(1));
        let text = String::from_utf8_lossy(&bytes);
        let numbered = (1..=last).zip(text.trim_start_matches('\u{feff}').lines()).skip(first as usize - 1);
        let share = |line| shares.get(&line).copied().unwrap_or_default();
        let lines = numbered.map(|(line, text)| AnnotatedLine { line, share: share(line), text: text.into() });
        let lines: Vec<_> = lines.collect();
        if lines.last().is_none_or(|it| it.line < last) {
            return Err(Error::OtherSource { file, line: last });
        }
        annotated.push(Annotated { file, lines });
    }
    match files.into_keys().next() {
        Some(file) if annotated.is_empty() => Err(Error::NoSource { file, folder: sources.to_owned() }),
        _ => Ok(annotated),
    }
}

fn lines(scope: &Scope, request: &CoverageRequest) -> Result<Lines> {
    let Measured { engine, reached, .. } = Measured::require(scope, &request.engine)?;
    let map = engine.source_map()?;
    require_lines(&map)?;
    let (mut lines, mut tidied) = (Lines::new(), HashMap::new());
    for edge in request.edges(&map)?.iter() {
        let Some(place) = map.place(edge) else { continue };
        let file = tidied.entry(place.file).or_insert_with(|| tidy(place.file));
        lines.entry(file.clone()).or_default().entry(place.line).or_default().count(reached.contains(edge));
    }
    Ok(lines)
}

/// The longest end of a tidy path that is a file in the folder.
fn find_source(folder: &Path, file: &str) -> Option<PathBuf> {
    endings(file.trim_start_matches('/'), "/").map(|ending| folder.join(ending)).find(|path| path.is_file())
}
