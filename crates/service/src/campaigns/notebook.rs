//! A campaign's research goal, and the notes that its people and agents leave for each other.

pub use espalier_store::{Goal, SharedNote};

use crate::api::{Page, Paging, at_most};
use crate::{Error, Result, Scope};

const TEXT_BYTES: usize = 16 << 10;

pub fn goal(scope: &Scope) -> Result<Goal> {
    Ok(scope.open()?.campaign(&scope.campaign).goal()?)
}

/// An empty text clears it. With a `version`, it is refused unless the goal is still at that one.
pub fn set_goal(scope: &Scope, text: &str, version: Option<u32>) -> Result<Goal> {
    let text = tidy(text)?;
    Ok(scope.create()?.campaign(&scope.campaign).set_goal(&text, version)?)
}

/// Newest first.
pub fn notes(scope: &Scope, paging: Paging) -> Result<Page<SharedNote>> {
    let (notes, total) = scope.open()?.campaign(&scope.campaign).shared_notes(paging.range()?)?;
    Ok(paging.page(notes, total as usize))
}

pub fn add_note(scope: &Scope, author: &str, text: &str) -> Result<SharedNote> {
    let text = tidy(text)?;
    if text.is_empty() {
        return Err(Error::Invalid("a note needs some text".into()));
    }
    Ok(scope.create()?.campaign(&scope.campaign).add_shared_note(author, &text)?)
}

pub fn remove_note(scope: &Scope, number: u32) -> Result<SharedNote> {
    let removed = scope.open()?.campaign(&scope.campaign).remove_shared_note(number)?;
    removed.ok_or_else(|| Error::NotFound(format!("this campaign has no note {number}")))
}

pub(crate) fn tidy(text: &str) -> Result<String> {
    at_most("the text's length in bytes", text.len(), TEXT_BYTES)?;
    Ok(text.trim_start_matches('\u{feff}').trim().replace("\r\n", "\n"))
}
