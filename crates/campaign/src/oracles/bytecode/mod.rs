//! The bytecode oracle: a function must compile to the same bytecode, however and whenever it is compiled.

mod difference;
mod listing;

use espalier_ast::schema::groups::{CLASS, FUNCTION};
use espalier_ast::{Kind, Tree};
use espalier_engine::{BytecodeProfile, SelfCheck};

use super::side_by_side::side_by_side;
use super::{Comparison, Difference, Obstacle, Side};
use listing::Listing;

/// Only a function can be compiled lazily, and `eval` may make one.
pub fn can_trip(tree: &Tree) -> bool {
    tree.any(Tree::ROOT, &mut |node| match tree.kind(node) {
        Kind::Identifier => matches!(tree.name(node).as_str(), "eval" | "Function"),
        kind => kind.is(FUNCTION) || kind.is(CLASS),
    })
}

/// The program runs as it is, since anything around it would change its scopes.
pub fn sides(profile: &BytecodeProfile, script: &str) -> [Side; 2] {
    [("eager", &profile.eager), ("lazy", &profile.lazy)].map(|(name, own)| Side {
        name,
        flags: [profile.flags.as_slice(), own].concat(),
        script: script.into(),
    })
}

/// The eager side compiles every function, so each listing of the lazy side must be among its listings.
///
/// A listing names no script and `eval` can compile one text in many scopes, so several functions may have one name
/// and place. Asking only for an equal among them can miss a mismatch, but cannot invent one.
pub fn compare(eager: &str, lazy: &str) -> Result<Comparison, Obstacle> {
    let (eager, lazy) = (listing::read_all(eager), listing::read_all(lazy));
    let mut comparison = Comparison::default();
    for (index, late) in lazy.iter().enumerate() {
        let candidates = || eager.iter().filter(|early| likeness(early, late) >= 2);
        let Some(early) = candidates().max_by_key(|early| likeness(early, late)) else { continue };
        // The first is the script, which no engine compiles lazily.
        if index > 0 {
            comparison.compared.push(late.name.clone());
        }
        if comparison.difference.is_none() && candidates().all(|early| early.lines != late.lines) {
            comparison.difference = Some(describe(("eager", early), ("lazy", late)));
        }
    }
    if comparison.compared.is_empty() && comparison.difference.is_none() {
        return Err(Obstacle::CompiledOnce);
    }
    Ok(comparison)
}

/// What the engine's own check wrote before it died. Not every build prints the listings.
pub fn read_report(check: &SelfCheck, stderr: &str) -> Option<Difference> {
    let report = &stderr[stderr.find(&check.report)?..];
    let listings = report.split_once("Original bytecode:").and_then(|(heading, rest)| {
        let name = heading.split_once("for function: ")?.1.split(' ').next()?;
        let (original, new) = rest.split_once("New bytecode:")?;
        let new = new.split("\n#").next()?;
        Some((Listing::read(name, original), Listing::read(name, new)))
    });
    Some(match listings.filter(|(original, new)| original.lines != new.lines) {
        Some((original, new)) => describe(("original", &original), ("reparsed", &new)),
        None => Difference {
            signature: "bytecode mismatch: the engine's own check".into(),
            report: report.into(),
            expected: String::new(),
        },
    })
}

/// How many of the name, the first position and the last two listings share. Any one of them may change: positions
/// with the code, and the name that V8 infers for an anonymous function with how much it has parsed.
fn likeness(first: &Listing, second: &Listing) -> usize {
    let Some((left, right)) = first.span.zip(second.span) else { return 0 };
    [first.name == second.name, left.0 == right.0, left.1 == right.1].into_iter().filter(|&same| same).count()
}

fn describe(first: (&str, &Listing), second: (&str, &Listing)) -> Difference {
    let function = match first.1.name.as_str() {
        "" => "An anonymous function or a script".into(),
        name => format!("The function `{name}`"),
    };
    let place = first.1.span.map_or(String::new(), |(start, _)| format!(", near offset {start} of its source,"));
    let columns =
        [first, second].map(|(title, listing)| (title, listing.lines.iter().map(|line| line.text.as_str()).collect()));
    Difference {
        signature: format!("bytecode mismatch: {}", difference::kind(first.1, second.1)),
        report: format!("{function}{place} compiles in two ways.\n\n{}", side_by_side(columns)),
        expected: first.1.lines.iter().map(|line| line.text.as_str()).collect(),
    }
}
