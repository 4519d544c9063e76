//! What a campaign has reached, line by line.

use std::collections::{BTreeMap, HashMap};
use std::fs;
use std::path::{Path, PathBuf};

use espalier_engine::Engine;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CoverageRequest, Measured, Share, endings, require_lines, tidy};
use crate::{Error, Result, Scope};

/// One function can have code from dozens of headers.
const MAX_FILES: usize = 100;

/// The edges that begin on each line.
type Shares = BTreeMap<u32, Share>;
/// By file.
type Lines = BTreeMap<String, Shares>;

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
    pub text: Option<String>,
}

/// Each edge is a branch of its line. The files that `sources` holds are given the paths that they have there.
pub fn lcov(scope: &Scope, request: &CoverageRequest, sources: Option<&Path>) -> Result<Lcov> {
    let record = |(file, lines): (String, Shares)| {
        let path = sources.and_then(|folder| find_source(folder, &file)).unwrap_or_else(|| file.into());
        let data = lines.iter().map(|(line, share)| format!("DA:{line},{}\n", share.reached.min(1)));
        let branches = lines.iter().filter(|(_, share)| share.edges > 1).flat_map(|(line, share)| {
            (0..share.edges).map(move |edge| format!("BRDA:{line},0,{edge},{}\n", u8::from(edge < share.reached)))
        });
        let (body, hit) =
            (data.chain(branches).collect::<String>(), lines.values().filter(|it| it.reached > 0).count());
        format!("SF:{}\n{body}LF:{}\nLH:{hit}\nend_of_record\n", path.display(), lines.len())
    };
    Ok(Lcov { lcov: lines(scope, request)?.1.into_iter().map(record).collect() })
}

/// The source of the request's region, from its first edge to its last, in each file that one of the folders holds.
pub fn annotate(scope: &Scope, request: &CoverageRequest, folders: &[PathBuf]) -> Result<Vec<Annotated>> {
    let (engine, files) = lines(scope, request)?;
    let found = files.iter().filter_map(|(name, shares)| with_source(&engine, folders, name, shares).transpose());
    let annotated = found.collect::<Result<Vec<_>>>()?;
    match files.into_keys().next() {
        Some(file) if annotated.is_empty() => Err(Error::NoSource(file)),
        _ => Ok(annotated),
    }
}

/// As [`annotate`], but files keep the names that the build gives them, and one whose source is missing or is not
/// the build's has only the lines on which edges begin, without text.
pub fn annotate_with_any(scope: &Scope, request: &CoverageRequest, folders: &[PathBuf]) -> Result<Vec<Annotated>> {
    let (engine, files) = lines(scope, request)?;
    crate::api::at_most("the number of files in the region", files.len(), MAX_FILES)?;
    let annotate = |(name, shares): (String, Shares)| {
        let lines = match with_source(&engine, folders, &name, &shares) {
            Ok(Some(annotated)) => annotated.lines,
            Ok(None) | Err(Error::OtherSource { .. }) => {
                shares.into_iter().map(|(line, share)| AnnotatedLine { line, share, text: None }).collect()
            }
            Err(error) => return Err(error),
        };
        Ok(Annotated { file: name.into(), lines })
    };
    files.into_iter().map(annotate).collect()
}

fn with_source(engine: &Engine, folders: &[PathBuf], name: &str, shares: &Shares) -> Result<Option<Annotated>> {
    let (file, bytes) = match (folders.iter().find_map(|folder| find_source(folder, name)), engine.source(name)) {
        (Some(file), _) => (file.clone(), fs::read(&file).map_err(Error::at(&file))?),
        (None, Some(text)) => (name.into(), text.into()),
        (None, None) => return Ok(None),
    };
    let (first, last) = (shares.keys().next().copied().unwrap_or(1), shares.keys().last().copied().unwrap_or(1));
    let text = String::from_utf8_lossy(&bytes);
    let numbered = (1..=last).zip(text.trim_start_matches('\u{feff}').lines()).skip_while(|&(line, _)| line < first);
    let share = |line| shares.get(&line).copied().unwrap_or_default();
    let lines = numbered.map(|(line, text)| AnnotatedLine { line, share: share(line), text: Some(text.into()) });
    let lines: Vec<_> = lines.collect();
    if lines.last().is_none_or(|it| it.line < last) {
        return Err(Error::OtherSource { file, line: last });
    }
    Ok(Some(Annotated { file, lines }))
}

fn lines(scope: &Scope, request: &CoverageRequest) -> Result<(Engine, Lines)> {
    let Measured { engine, reached, .. } = Measured::require(scope, &request.engine)?;
    let map = engine.source_map()?;
    require_lines(&map)?;
    let (mut lines, mut tidied) = (Lines::new(), HashMap::new());
    for edge in request.edges(&map)?.iter() {
        let Some(place) = map.place(edge) else { continue };
        let file = tidied.entry(place.file).or_insert_with(|| tidy(place.file));
        lines.entry(file.clone()).or_default().entry(place.line).or_default().count(reached.contains(edge));
    }
    Ok((engine.clone(), lines))
}

/// The longest end of a tidy path that is a file in the folder.
fn find_source(folder: &Path, file: &str) -> Option<PathBuf> {
    endings(file.trim_start_matches('/'), "/").map(|ending| folder.join(ending)).find(|path| path.is_file())
}
