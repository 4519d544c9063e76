//! Numbers, times and tables.

use std::time::{Duration, UNIX_EPOCH};

use console::{Alignment, measure_text_width, pad_str};
use serde::Serialize;

/// `1234567` is `1,234,567`.
pub fn number(value: u64) -> String {
    match value {
        ..1000 => value.to_string(),
        _ => format!("{},{:03}", number(value / 1000), value % 1000),
    }
}

/// `1 file`, `2 files`.
pub fn count(value: u64, noun: &str) -> String {
    format!("{} {noun}{}", number(value), if value == 1 { "" } else { "s" })
}

pub fn percent(share: f64) -> String {
    format!("{:.1}%", share * 100.0)
}

/// `1:02:03`, or `2:03` within the first hour.
pub fn clock(time: Duration) -> String {
    let seconds = time.as_secs();
    match seconds / 3600 {
        0 => format!("{}:{:02}", seconds / 60, seconds % 60),
        hours => format!("{hours}:{:02}:{:02}", seconds / 60 % 60, seconds % 60),
    }
}

/// From seconds since 1970.
pub fn date(seconds: u64) -> String {
    humantime::format_rfc3339(UNIX_EPOCH + Duration::from_secs(seconds)).to_string()
}

/// A plain enum's name in JSON, with spaces: `timed out`.
pub fn word(value: impl Serialize) -> String {
    serde_json::to_string(&value).unwrap_or_default().trim_matches('"').replace('_', " ")
}

/// The text of a value, or none.
pub fn optional(value: Option<impl ToString>) -> String {
    value.map(|value| value.to_string()).unwrap_or_default()
}

/// Lines up the columns.
pub fn table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> String {
    let rows: Vec<_> = rows.into_iter().collect();
    let width = |column: usize| rows.iter().map(|row| measure_text_width(&row[column])).max().unwrap_or(0);
    let widths: [usize; N] = std::array::from_fn(width);
    let line = |row: &[String; N]| {
        let cells: Vec<_> =
            row.iter().zip(widths).map(|(cell, width)| pad_str(cell, width, Alignment::Left, None)).collect();
        format!("{}\n", cells.join("  ").trim_end())
    };
    rows.iter().map(line).collect()
}

/// A table of labels and values, without the rows whose value is empty.
pub fn fields<const N: usize>(rows: [(&str, String); N]) -> String {
    table(rows.into_iter().filter(|(_, value)| !value.is_empty()).map(|(label, value)| [label.to_owned(), value]))
}

/// Each line as a comment that begins with the mark.
pub fn comment(mark: &str, text: &str) -> String {
    text.lines().map(|line| format!("{}\n", format!("{mark} {line}").trim_end())).collect()
}

/// Indented text under a heading, or nothing for no text.
pub fn section(heading: &str, text: &str) -> String {
    let lines: String = text.trim_end().lines().map(|line| format!("    {line}\n")).collect();
    if lines.is_empty() { lines } else { format!("\n{heading}\n{lines}") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_and_times() {
        assert_eq!([0, 999, 1000, 12_004_050].map(number), ["0", "999", "1,000", "12,004,050"]);
        assert_eq!([5, 754, 3723].map(|seconds| clock(Duration::from_secs(seconds))), ["0:05", "12:34", "1:02:03"]);
    }
}
