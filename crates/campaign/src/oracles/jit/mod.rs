//! The JIT oracle: a program must compute the same values in every tier, and under both sets of flags.

mod instrument;

use std::cell::LazyCell;

use espalier_ast::{Kind, Tree};
use espalier_engine::{JitProfile, Profile};

use super::side_by_side::side_by_side;
use super::{Comparison, Difference, Obstacle, Side};

const DEEPER_FRAMES: usize = 1000;

/// A native that the profile does not list may ask for the tier, and a module cannot stand in a function.
pub fn can_trip(tree: &Tree, profile: &Profile) -> bool {
    let natives = LazyCell::new(|| profile.natives());
    let mut is_unlisted = |node| {
        tree.kind(node) == Kind::V8IntrinsicIdentifier && natives.iter().all(|it| it.name != tree.name(node).as_str())
    };
    !tree.is_module() && !tree.any(Tree::ROOT, &mut is_unlisted)
}

/// Both sides run one script, so whatever a round leaves behind for the next is the same on both.
pub fn sides(jit: &JitProfile, profile: &Profile, script: &str, varied: &[String]) -> Result<[Side; 2], Obstacle> {
    let tree =
        espalier_ast::parse(script, None).ok().filter(|tree| can_trip(tree, profile)).ok_or(Obstacle::Unsuitable)?;
    let script = instrument::script(&tree, jit, &profile.print);
    Ok([
        Side { name: "reference", flags: [&jit.flags[..], &jit.reference].concat(), script: script.clone() },
        Side { name: "optimising", flags: [&jit.flags[..], &jit.optimising, varied].concat(), script },
    ])
}

/// The same script with less stack left, which changes its values if they depend on an overflow that no `catch` saw.
pub fn deeper(script: &str) -> String {
    format!("(function descend(depth) {{ if (depth) return [descend(depth - 1)];\n{script}}})({DEEPER_FRAMES});\n")
}

/// What `harness.js` printed: `#` starts a round, `!` a remark, and any other line is a site, a type and a value.
struct Log<'a> {
    lines: Vec<&'a str>,
    tiers: Vec<&'a str>,
}

impl<'a> Log<'a> {
    fn read(printed: &'a str) -> Result<Self, Obstacle> {
        let is_remark = |line: &&str| line.starts_with('!') && !line.contains('\t');
        let (remarks, lines): (Vec<_>, Vec<_>) = printed.lines().filter(|line| !line.is_empty()).partition(is_remark);
        if remarks.contains(&"!overflow") {
            return Err(Obstacle::Overflow);
        }
        Ok(Self { lines, tiers: remarks.iter().filter_map(|remark| remark.strip_prefix("!in ")).collect() })
    }
}

pub fn compare(jit: &JitProfile, reference: &str, optimising: &str) -> Result<Comparison, Obstacle> {
    let (reference, optimising) = (Log::read(reference)?, Log::read(optimising)?);
    let tiers = optimising.tiers.iter().filter(|tier| !reference.tiers.contains(tier));
    // A profile without tiers compares its two sets of flags alone.
    let flags = (jit.tiers.is_empty() && !reference.lines.is_empty()).then_some(&"flags");
    let compared: Vec<_> = tiers.chain(flags).map(|&name| name.to_owned()).collect();
    let difference = (reference.lines != optimising.lines).then(|| describe(&reference.lines, &optimising.lines));
    if compared.is_empty() && difference.is_none() {
        return Err(Obstacle::NoTier);
    }
    Ok(Comparison { compared, difference })
}

fn describe(reference: &[&str], optimising: &[&str]) -> Difference {
    let at = reference.iter().zip(optimising).take_while(|(left, right)| left == right).count();
    let starts_round = |line: &&str| line.starts_with('#') && !line.contains('\t');
    let start = reference[..at].iter().rposition(starts_round).unwrap_or(0);
    let round = reference.get(start).map_or("the harness", |line| line.trim_start_matches('#'));
    let [left, right] = [reference, optimising].map(|lines| {
        let (site, rest) = lines.get(at)?.split_once('\t')?;
        Some((site, rest.split_once('\t')?.0))
    });
    let kind = match left.zip(right).filter(|(left, right)| left.0 == right.0) {
        Some(((_, expected), (_, found))) if expected == found => format!("another {found}"),
        Some(((_, expected), (_, found))) => format!("{found} in place of {expected}"),
        None => "another path".into(),
    };
    let [left, right] = [reference, optimising].map(|lines| {
        let rest = lines.iter().skip(start + 1).take_while(|line| !starts_round(line));
        rest.map(|line| readable(line)).collect::<Vec<_>>()
    });
    let columns = [("reference", &left), ("optimising", &right)]
        .map(|(title, lines)| (title, lines.iter().map(String::as_str).collect()));
    Difference {
        signature: format!("JIT difference in {round}: {kind}"),
        report: format!("The values of the program differ in {round}.\n\n{}", side_by_side(columns)),
        expected: reference.concat(),
    }
}

fn readable(line: &str) -> String {
    let mut fields = line.splitn(3, '\t');
    format!("{} => {}", fields.next().unwrap_or_default(), fields.nth(1).unwrap_or_default())
}
