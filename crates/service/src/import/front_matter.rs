//! What a test262 file says about itself, in the YAML between `/*---` and `---*/`.

#[derive(Debug, Default, PartialEq)]
pub struct FrontMatter<'a> {
    pub includes: Vec<&'a str>,
    pub flags: Vec<&'a str>,
    /// When the test is meant to fail: `parse`, `resolution` or `runtime`.
    pub negative_phase: Option<&'a str>,
}

impl<'a> FrontMatter<'a> {
    pub fn of(source: &'a str) -> Option<Self> {
        let yaml = source.split_once("/*---")?.1.split_once("---*/")?.0;
        let lines: Vec<&str> = yaml.split(['\n', '\r']).filter(|line| !line.trim().is_empty()).collect();
        // A comment that is merely ruled with dashes has none of the keys.
        const KEYS: [&str; 6] = ["description", "esid", "info", "includes", "flags", "negative"];
        KEYS.iter().any(|key| items(&lines, key).is_some()).then(|| Self {
            includes: items(&lines, "includes").unwrap_or_default(),
            flags: items(&lines, "flags").unwrap_or_default(),
            negative_phase: items(&lines, "negative")
                .and_then(|items| items.into_iter().find_map(|item| Some(item.strip_prefix("phase:")?.trim()))),
        })
    }

    pub fn has_flag(&self, flag: &str) -> bool {
        self.flags.contains(&flag)
    }
}

/// The entries under a top-level key, whether in brackets or one to a line.
fn items<'a>(lines: &[&'a str], key: &str) -> Option<Vec<&'a str>> {
    let indent = |line: &str| line.len() - line.trim_start().len();
    let top = lines.iter().map(|line| indent(line)).min()?;
    let (start, inline) = lines.iter().enumerate().find_map(|(index, line)| {
        let value = line.trim_start().strip_prefix(key)?.strip_prefix(':')?;
        (indent(line) == top).then_some((index, value))
    })?;
    let nested = lines[start + 1..].iter().take_while(|line| indent(line) > top || line.trim_start().starts_with('-'));
    let entries = std::iter::once(&inline).chain(nested).flat_map(|line| line.split('#').take(1));
    let items = entries.flat_map(|line| line.split(',')).map(|item| item.trim_matches(|c| "[]{}-'\" \t".contains(c)));
    Some(items.filter(|item| !item.is_empty()).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(yaml: &str, includes: &[&str], flags: &[&str], negative_phase: Option<&str>) {
        let expected = FrontMatter { includes: includes.to_vec(), flags: flags.to_vec(), negative_phase };
        assert_eq!(FrontMatter::of(&format!("// A test.\n/*---\n{yaml}\n---*/\n1;")), Some(expected), "{yaml}");
    }

    #[test]
    fn reads_both_spellings_of_a_list() {
        check("includes: [a.js, b-c.js]\nflags: [async]", &["a.js", "b-c.js"], &["async"], None);
        check("includes:\n  - a.js\n  - 'b.js' # why\nesid: x", &["a.js", "b.js"], &[], None);
        check("includes:\n- a.js\nflags: [raw,\n  module]", &["a.js"], &["raw", "module"], None);
        check(" flags: [onlyStrict]\r\n includes: []\r", &[], &["onlyStrict"], None);
        check("negative:\n  type: SyntaxError\n  phase: parse", &[], &[], Some("parse"));
        check("info: |\n  flags: [module]", &[], &[], None);
    }

    #[test]
    fn a_ruled_comment_is_not_front_matter() {
        assert_eq!(FrontMatter::of("/*------ helpers ------*/"), None);
    }
}
