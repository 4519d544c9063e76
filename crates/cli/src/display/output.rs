//! The only way to the standard streams. Samples and engines write much of what passes through here.

use std::borrow::Cow;
use std::fmt::Write as _;
use std::io::{self, IsTerminal, Write};

use serde::Serialize;

/// How a result reads without `--json`.
pub trait Show: Serialize {
    /// The text is a program, which a file or a pipe must get exactly as it is.
    const IS_PROGRAM: bool = false;

    fn show(&self) -> String;
}

/// Standard output, which gets one result or one error.
pub struct Output {
    pub json: bool,
}

impl Output {
    pub fn result<T: Show>(&self, result: &T) -> io::Result<()> {
        if self.json {
            return write(&harmless(&serde_json::to_string(result)?));
        }
        let text = result.show();
        if T::IS_PROGRAM && !io::stdout().is_terminal() { write(&text) } else { write(&harmless(&text)) }
    }

    /// Only JSON has errors here. The exit status tells of the failure even if this cannot be written.
    pub fn error(&self, message: &str) {
        if self.json {
            let _ = write(&harmless(&serde_json::json!({ "error": message }).to_string()));
        }
    }
}

/// A reader that has seen enough, such as `head`, is no failure.
fn write(text: &str) -> io::Result<()> {
    let end = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
    let mut stdout = io::stdout().lock();
    match write!(stdout, "{text}{end}").and_then(|()| stdout.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written,
    }
}

/// Writes a line to standard error. Losing that stream is no reason to stop a campaign.
pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", harmless(line));
}

/// Spells out each character that a terminal would obey, in a form that is also right in a JSON string.
fn harmless(text: &str) -> Cow<'_, str> {
    let reorders = |c| matches!(c, '\u{202a}'..='\u{202e}' | '\u{2066}'..='\u{2069}');
    let obeyed = |c: char| (c.is_control() && c != '\n' && c != '\t') || reorders(c);
    if !text.contains(obeyed) {
        return text.into();
    }
    let mut safe = String::with_capacity(text.len());
    for c in text.chars() {
        if obeyed(c) {
            write!(safe, "\\u{:04x}", u32::from(c)).expect("a String takes any write");
        } else {
            safe.push(c);
        }
    }
    safe.into()
}
