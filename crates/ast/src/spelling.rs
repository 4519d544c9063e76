//! Messages about words that a user wrote.

/// How much of a word a message repeats.
const MAX_SHOWN: usize = 80;

/// The word between backticks: on one line, without control characters, and cut short if it is long.
pub fn quoted(word: &str) -> String {
    let rest = if word.chars().nth(MAX_SHOWN).is_some() { "..." } else { "" };
    format!("`{}{rest}`", word.chars().take(MAX_SHOWN).map(printable).collect::<String>())
}

/// The character, or a space in a control character's stead.
pub fn printable(character: char) -> char {
    if character.is_control() { ' ' } else { character }
}

/// Says that `word` is no `what` (a "field", an "operator"), and which of the `valid` names is nearest.
pub fn unknown<'a>(what: &str, word: &str, valid: impl IntoIterator<Item = &'a str>) -> String {
    match nearest(word, valid) {
        Some(nearest) => format!("unknown {what} {}; the nearest is `{nearest}`", quoted(word)),
        None => format!("unknown {what} {}; there is none here", quoted(word)),
    }
}

/// The name that is most like `word`, whatever their cases.
pub fn nearest<'a>(word: &str, names: impl IntoIterator<Item = &'a str>) -> Option<&'a str> {
    let written = word.chars().take(MAX_SHOWN).collect::<String>().to_lowercase();
    let scored = names.into_iter().map(|name| {
        let lower = name.to_lowercase();
        // The first measure favours a common beginning, the second a slip anywhere.
        (name, strsim::jaro_winkler(&written, &lower) + strsim::normalized_damerau_levenshtein(&written, &lower))
    });
    scored.reduce(|best, next| if next.1 > best.1 { next } else { best }).map(|(name, _)| name)
}
