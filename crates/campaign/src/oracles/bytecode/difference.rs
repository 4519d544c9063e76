//! Says what kind of difference two listings have, in words that name nothing of the program.

use super::listing::{Listing, Part};

/// They carry values to where another instruction needs them, so they follow a difference and do not cause it.
const CARRIERS: [&str; 4] = ["Star", "Ldar", "Mov", "LdaConstant"];

/// The most telling of the differences. One choice of instruction also moves registers, constants and slots.
pub fn kind(first: &Listing, second: &Listing) -> String {
    let [left, right] = [first, second].map(|listing| listing.part(Part::Instructions).map(operation));
    let is_telling = |operation: &String| !CARRIERS.contains(&operation.as_str());
    if let Some((left, right)) = first_difference(left.filter(is_telling), right.filter(is_telling)) {
        let [left, right] = [left, right].map(|operation| operation.unwrap_or("nothing".into()));
        return format!("instructions: {left} or {right}");
    }
    let differing = |part| first_difference(first.part(part), second.part(part));
    if let Some((left, right)) = differing(Part::Frame) {
        return left.or(right).unwrap_or_default().trim_end_matches(|it: char| !it.is_alphabetic()).to_lowercase();
    }
    if let Some((left, right)) = differing(Part::Constants) {
        let is_scope = [left, right].iter().all(|line| line.is_some_and(|line| line.contains("<ScopeInfo")));
        return if is_scope { "scope information" } else { "constant pool" }.into();
    }
    match differing(Part::Instructions) {
        Some((Some(left), Some(right))) if without_slots(left) == without_slots(right) => "feedback slots".into(),
        Some((left, right)) => format!("operands of {}", operation(left.or(right).unwrap_or_default())),
        None => "handler table".into(),
    }
}

/// The mnemonic without its width or register, and with the function of the runtime that it calls.
fn operation(instruction: &str) -> String {
    let mut words = instruction.split(' ');
    let mnemonic = words.next().unwrap_or_default().split('.').next().unwrap_or_default();
    match words.next().map(|operand| operand.trim_matches(['[', ']', ','])) {
        Some(callee) if mnemonic.starts_with("CallRuntime") || mnemonic == "InvokeIntrinsic" => format!("%{callee}"),
        _ if mnemonic.starts_with("Star") => "Star".into(),
        // A long jump keeps its distance in the constant pool.
        _ if mnemonic.starts_with("Jump") => mnemonic.trim_end_matches("Constant").into(),
        _ => mnemonic.into(),
    }
}

/// Only newer versions of V8 mark slots. In others, a difference in them is one of operands.
fn without_slots(instruction: &str) -> Vec<&str> {
    instruction.split(' ').filter(|operand| !operand.starts_with("FBV[")).collect()
}

fn first_difference<T: PartialEq>(
    mut left: impl Iterator<Item = T>,
    mut right: impl Iterator<Item = T>,
) -> Option<(Option<T>, Option<T>)> {
    let pairs = std::iter::repeat_with(|| (left.next(), right.next()));
    pairs.take_while(|(left, right)| left.is_some() || right.is_some()).find(|(left, right)| left != right)
}

#[cfg(test)]
mod tests {
    use super::*;

    const LISTING: &str = "Parameter count 1
        Register count 2
        Bytecode age: 0
           65 S> 0x35db6ef4ad38 @    0 : 17 02             LdaCurrentContextSlot [2]
                 0x35db6ef4ad3a @    2 : d2                Star0
           72 E> 0x35db6ef4ad3b @    3 : 6a f9 02          CallUndefinedReceiver0 r0, FBV[2]
                 0x35db6ef4ad3e @    6 : 96 04             Jump [4] (0x35db6ef4ad42 @ 10)
        Constant pool (size = 2)
        0x35db6ef4ace1: [TrustedFixedArray]
                   0: 0x35db6ef4b969 <String[4]: #name>
                   1: 0x35db6ef4bde9 <ScopeInfo CATCH_SCOPE>
        Handler Table (size = 16)
          (  17, 107)  ->   107 (prediction=1, data=3)";

    fn check(from: &str, to: &str, expected: Option<&str>) {
        assert!(LISTING.contains(from));
        let (first, second) = (Listing::read("f", LISTING), Listing::read("f", &LISTING.replace(from, to)));
        assert_eq!((first.lines != second.lines).then(|| kind(&first, &second)).as_deref(), expected);
    }

    #[test]
    fn differences_are_named_by_kind() {
        check("0x35db6", "0x1bac3", None);
        check("age: 0", "age: 3", None);
        check("LdaCurrentContextSlot", "LdaGlobal.Wide", Some("instructions: LdaCurrentContextSlot or LdaGlobal"));
        check("Jump [4]", "CallRuntime [Abort],", Some("instructions: Jump or %Abort"));
        check("Slot [2]", "Slot [3]", Some("operands of LdaCurrentContextSlot"));
        check("Register count 2", "Register count 3", Some("register count"));
        check("Parameter count 1", "Parameter count 2", Some("parameter count"));
        check("FBV[2]", "FBV[4]", Some("feedback slots"));
        check("#name", "#nome", Some("constant pool"));
        check("CATCH_SCOPE", "BLOCK_SCOPE", Some("scope information"));
        check("data=3", "data=4", Some("handler table"));
    }
}
