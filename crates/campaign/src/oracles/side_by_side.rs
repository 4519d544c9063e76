//! Two texts in two columns, with their equal lines level.

use std::fmt::Write;

const WIDTH: usize = 72;
/// How many equal lines are shown before the first difference and after the last.
const CONTEXT: usize = 20;
/// How many lines of each text are shown at most. Aligning takes the square of it.
const LINES: usize = 200;

/// Takes each column's title and lines. The gutter marks a line that differs (`|`) or that one side lacks (`<`, `>`).
pub fn side_by_side([(left_title, left), (right_title, right)]: [(&str, Vec<&str>); 2]) -> String {
    let equal_start = left.iter().zip(&right).take_while(|(left, right)| left == right).count();
    let skipped = equal_start.saturating_sub(CONTEXT);
    let [shown_left, shown_right] = [&left, &right].map(|lines| &lines[skipped..lines.len().min(skipped + LINES)]);
    let mut rows = align(shown_left, shown_right);
    let end = rows.iter().rposition(|(left, right)| left != right).map_or(0, |last| last + 1 + CONTEXT);
    let is_cut = end < rows.len() || left.len().max(right.len()) > skipped + LINES;
    rows.truncate(end);

    let width = shown_left.iter().chain([&left_title]).map(|line| line.chars().count()).max().unwrap_or(0).min(WIDTH);
    let mut text = format!("{left_title:width$}   {right_title}\n{}", if skipped > 0 { "...\n" } else { "" });
    for (left, right) in rows {
        let gutter = match (left, right) {
            (_, None) => '<',
            (None, _) => '>',
            _ if left == right => ' ',
            _ => '|',
        };
        let row = format!("{:width$} {gutter} {}", left.unwrap_or_default(), right.unwrap_or_default());
        _ = writeln!(text, "{}", row.trim_end());
    }
    text + if is_cut { "...\n" } else { "" }
}

/// By the longest common subsequence.
fn align<'a>(left: &[&'a str], right: &[&'a str]) -> Vec<(Option<&'a str>, Option<&'a str>)> {
    let mut common = vec![vec![0u16; right.len() + 1]; left.len() + 1];
    for (l, r) in (0..left.len()).rev().flat_map(|l| (0..right.len()).rev().map(move |r| (l, r))) {
        common[l][r] =
            if left[l] == right[r] { common[l + 1][r + 1] + 1 } else { common[l + 1][r].max(common[l][r + 1]) };
    }
    let (mut l, mut r, mut rows) = (0, 0, Vec::new());
    while l < left.len() || r < right.len() {
        let both_remain = l < left.len() && r < right.len();
        let paired = both_remain && (left[l] == right[r] || common[l + 1][r + 1] == common[l][r]);
        let takes_left = paired || r == right.len() || both_remain && common[l + 1][r] == common[l][r];
        let takes_right = paired || !takes_left;
        rows.push((takes_left.then(|| left[l]), takes_right.then(|| right[r])));
        (l, r) = (l + usize::from(takes_left), r + usize::from(takes_right));
    }
    rows
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(left: &str, right: &str, expected: &str) {
        let columns = [("L", left), ("R", right)].map(|(title, words)| (title, words.split_whitespace().collect()));
        assert_eq!(side_by_side(columns), expected);
    }

    #[test]
    fn equal_lines_are_level() {
        check("a b c", "a x c", "L   R\na   a\nb | x\nc   c\n");
        check("a b c", "b c d", "L   R\na <\nb   b\nc   c\n  > d\n");
        check("", "a", "L   R\n  > a\n");
    }
}
