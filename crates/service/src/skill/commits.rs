//! Commits, read from what git writes about them.

use std::collections::HashSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::coverage::patch::{self, Hunk};
use crate::import::is_javascript;
use crate::{Error, Result, Source};

const ID_DIGITS: usize = 12;

/// Its author and date are left out.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
pub struct Commit {
    /// The first digits of its hash, or the name of a bare diff.
    pub id: String,
    pub subject: String,
    #[serde(skip)]
    pub(super) body: String,
    #[serde(skip)]
    pub(super) diff: String,
}

/// Each commit once, in the order given.
pub(super) fn read(patches: &[Source]) -> Result<Vec<Commit>> {
    let (mut commits, mut seen) = (Vec::new(), HashSet::new());
    for Source { name, text } in patches {
        let lines: Vec<_> = text.lines().collect();
        let found: Vec<_> = lines.chunk_by(|_, next| hash(next).is_none()).map(|lines| commit(name, lines)).collect();
        if found.iter().all(|commit| commit.hunks().is_empty()) {
            let remedy = "give what `git log -p`, `git show` or `git format-patch` writes, without colour";
            return Err(Error::Invalid(format!("{name} changes no line of any file; {remedy}")));
        }
        let is_commit = |commit: &Commit| commit.id != *name || !commit.diff.is_empty();
        commits.extend(
            found.into_iter().filter(|it| is_commit(it) && seen.insert((it.id.clone(), it.diff.trim_end().to_owned()))),
        );
    }
    Ok(commits)
}

/// From the line with which `git log` or `git format-patch` begins a commit.
fn hash(line: &str) -> Option<&str> {
    let word = line.strip_prefix("commit ").or(line.strip_prefix("From "))?.split(' ').next()?;
    (word.len() >= 7 && word.chars().all(|c| c.is_ascii_hexdigit())).then(|| &word[..word.len().min(ID_DIGITS)])
}

fn commit(file: &str, lines: &[&str]) -> Commit {
    let begins_diff = |line: &&str| line.starts_with("diff ") || line.starts_with("--- ");
    let (head, diff) = lines.split_at(lines.iter().position(begins_diff).unwrap_or(lines.len()));
    let diff = diff.iter().flat_map(|line| [line, "\n"]).collect();
    let Some(id) = hash(lines[0]) else { return Commit { id: file.to_owned(), diff, ..Commit::default() } };

    let (headers, message) = head.split_at(head.iter().position(|line| line.is_empty()).unwrap_or(head.len()));
    // `git log` indents a message. In a mail, a summary of the diff follows it.
    let mut message = message.iter().skip(1).take_while(|line| **line != "---").map(|line| line.trim_start());
    let subject = mail_subject(headers).or_else(|| message.next().map(str::to_owned)).unwrap_or_default();
    Commit { id: id.to_owned(), subject, body: message.collect::<Vec<_>>().join("\n").trim().to_owned(), diff }
}

fn mail_subject(headers: &[&str]) -> Option<String> {
    let mut lines = headers.iter().copied().skip_while(|line| !line.starts_with("Subject: "));
    let first = lines.next()?.trim_start_matches("Subject: ");
    let untagged = first.strip_prefix("[PATCH").and_then(|rest| rest.split_once("] ")).map_or(first, |(_, rest)| rest);
    Some([untagged].into_iter().chain(lines.take_while(|line| line.starts_with(' '))).collect())
}

impl Commit {
    pub(super) fn hunks(&self) -> Vec<Hunk<'_>> {
        patch::parse(&self.diff)
    }

    /// The lines that each hunk adds to a JavaScript file. Most often they are the test of a fix.
    pub(super) fn added_javascript(&self) -> Vec<Source> {
        let hunks = self.hunks().into_iter();
        let scripts = hunks.filter(|hunk| !hunk.added.is_empty() && is_javascript(Path::new(hunk.file)));
        let source = |hunk: Hunk| Source {
            name: format!("{}:{} in {}", hunk.file, hunk.lines.start, self.id),
            text: hunk.added.join("\n") + "\n",
        };
        scripts.map(source).collect()
    }
}
