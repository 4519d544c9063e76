//! The code that a unified diff changes.

use std::collections::HashMap;
use std::ops::Range;

use espalier_engine::{EdgeSet, SourceMap};

use super::{endings, tidy};
use crate::{Error, Result, Source};

#[derive(Debug, PartialEq)]
pub(crate) struct Hunk<'a> {
    pub file: &'a str,
    /// After the change, with their context: a block often begins a little before a line that changed.
    pub lines: Range<u32>,
    /// The functions that its changed lines are in, going by the nearest line above that is not indented.
    pub functions: Vec<&'a str>,
    pub added: Vec<&'a str>,
}

/// A hunk is mapped by its lines, or else by its functions' names. Those that neither maps are added to `unmapped`.
pub(super) fn edges(patch: &Source, map: &SourceMap, unmapped: &mut Vec<String>) -> Result<EdgeSet> {
    let hunks = parse(&patch.text);
    let changed = ChangedFunctions::of(&hunks);
    let select = |test: &dyn Fn(&Hunk) -> bool| (0..hunks.len()).filter(|&index| test(&hunks[index])).collect();
    let (mut by_line, mut by_name) = (vec![Vec::new(); hunks.len()], vec![Vec::new(); hunks.len()]);
    let (mut in_file, mut in_function) = (HashMap::<_, Vec<_>>::new(), HashMap::<_, Vec<_>>::new());
    for edge in map.edges() {
        if let Some(place) = map.place(edge) {
            let indices = in_file.entry(place.file).or_insert_with(|| select(&|hunk| hunk.is_in(&tidy(place.file))));
            let indices = indices.iter().filter(|&&index| hunks[index].lines.contains(&place.line));
            indices.for_each(|&index| by_line[index].push(edge));
        }
        if let Some(name) = map.function(edge) {
            let indices = in_function.entry(name).or_insert_with(|| changed.hunks_in(name));
            indices.iter().for_each(|&index| by_name[index].push(edge));
        }
    }

    let (mut edges, mut lost) = (EdgeSet::default(), Vec::new());
    for (hunk, (by_line, by_name)) in hunks.iter().zip(by_line.into_iter().zip(by_name)) {
        if by_line.is_empty() && by_name.is_empty() {
            lost.push(format!("{}:{}", hunk.file, hunk.lines.start));
        }
        edges.extend(if by_line.is_empty() { by_name } else { by_line });
    }
    if edges.is_empty() {
        let cause = match lost.as_slice() {
            [] => "it is not a unified diff, as `git diff` and `git show` write".to_owned(),
            lost => format!("there is none at {}; {}", lost.join(", "), map.detail()),
        };
        return Err(Error::NoCode(format!("{} changes no code of the engine: {cause}", patch.name)));
    }
    unmapped.extend(lost);
    Ok(edges)
}

impl Hunk<'_> {
    /// Either path may start further up than the other.
    fn is_in(&self, file: &str) -> bool {
        endings(file, "/").any(|ending| ending == self.file) || endings(self.file, "/").any(|ending| ending == file)
    }
}

/// The positions of hunks, by the names of their functions. An engine has far too many names to try each on each hunk.
struct ChangedFunctions(HashMap<String, Vec<usize>>);

impl ChangedFunctions {
    fn of(hunks: &[Hunk]) -> Self {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for (index, hunk) in hunks.iter().enumerate() {
            hunk.functions.iter().for_each(|own| by_name.entry(without_templates(own)).or_default().push(index));
        }
        Self(by_name)
    }

    fn hunks_in(&self, function: &str) -> Vec<usize> {
        endings(&without_templates(function), "::").filter_map(|ending| self.0.get(ending)).flatten().copied().collect()
    }
}

pub(crate) fn parse(text: &str) -> Vec<Hunk<'_>> {
    let (mut hunks, mut file, mut function) = (Vec::<Hunk>::new(), "", None);
    // The lines of a hunk are counted, since one of them may look like a header.
    let (mut old_left, mut new_left) = (0u32, 0u32);
    for line in text.lines() {
        if let Some(hunk) = hunks.last_mut().filter(|_| old_left > 0 || new_left > 0) {
            let (sign, code) = line.split_at_checked(1).unwrap_or((" ", ""));
            old_left = old_left.saturating_sub(u32::from(matches!(sign, " " | "-")));
            new_left = new_left.saturating_sub(u32::from(matches!(sign, " " | "+")));
            function = defined_by(code).or(function);
            let changed = function.filter(|name| matches!(sign, "+" | "-") && !hunk.functions.contains(name));
            hunk.functions.extend(changed);
            hunk.added.extend(line.strip_prefix('+'));
            function = function.filter(|_| !code.starts_with('}'));
        } else if let Some(path) = line.strip_prefix("+++ ") {
            let path = path.split('\t').next().unwrap_or(path).trim_end();
            file = path.strip_prefix("b/").unwrap_or(path);
        } else if let Some((old, new, context)) = header(line) {
            (old_left, new_left, function) = (old.len() as u32, new.len() as u32, defined_by(context));
            hunks.push(Hunk { file, lines: new, functions: Vec::new(), added: Vec::new() });
        }
    }
    hunks
}

/// `@@ -10,3 +12,4 @@ context`
fn header(line: &str) -> Option<(Range<u32>, Range<u32>, &str)> {
    let range = |text: &str| {
        let (start, count) = text.split_once(',').unwrap_or((text, "1"));
        let start: u32 = start.parse().ok()?;
        Some(start..start.checked_add(count.parse().ok()?)?)
    };
    let (ranges, context) = line.strip_prefix("@@ -")?.split_once(" @@")?;
    let (old, new) = ranges.split_once(" +")?;
    Some((range(old)?, range(new)?, context.trim_start()))
}

/// The name in a line that begins a function of C or C++. A macro such as `RUNTIME_FUNCTION(Name)` is given it first.
fn defined_by(line: &str) -> Option<&str> {
    let (before, after) = line.split_once('(').filter(|_| line.starts_with(|c: char| c.is_alphabetic() || c == '_'))?;
    if before.chars().all(|c| c.is_ascii_uppercase() || c == '_') {
        return after.split([',', ')']).next();
    }
    before.trim_end().rsplit([' ', '*', '&']).next()
}

fn without_templates(name: &str) -> String {
    let mut depth = 0;
    let is_outside = |&c: &char| {
        let before = depth;
        depth += i32::from(c == '<') - i32::from(c == '>');
        before == 0 && depth == 0
    };
    name.chars().filter(is_outside).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn hunks_know_their_lines_and_functions() {
        let patch = "Subject: +++ not a file\r\n--- a/src/p.cc\r\n+++ b/src/p.cc\r\n\
                     @@ -10,2 +12,3 @@ Node* Base<Impl>::Parse(int flags) {\r\n   a();\r\n+++ i;\r\n }\r\n\
                     @@ -40,3 +43,3 @@ void Before() {\r\n }\r\n static int Changed(void) {\r\n-  a();\r\n+  b();\r\n\
                     @@ -50 +53,0 @@ RUNTIME_FUNCTION(Runtime_Add) {\r\n-  a();\r\n";
        let hunks = parse(patch);
        let hunk = |lines, function, added| Hunk { file: "src/p.cc", lines, functions: vec![function], added };
        assert_eq!(hunks[0], hunk(12..15, "Base<Impl>::Parse", vec!["++ i;"]));
        assert_eq!(hunks[1..], [hunk(43..46, "Changed", vec!["  b();"]), hunk(53..53, "Runtime_Add", vec![])]);
        let changed = ChangedFunctions::of(&hunks);
        assert_eq!(changed.hunks_in("v8::Base<v8::Parser>::Parse"), [0]);
        assert_eq!(changed.hunks_in("v8::Other::Parse"), [0; 0]);
        assert!(hunks[0].is_in("/v8/src/p.cc") && !hunks[0].is_in("/v8/test/p.cc"));
    }
}
