//! Adds edge coverage to x86-64 assembly.
//!
//! gcc's own `-fsanitize-coverage=trace-pc` makes a call in every block, numbers nothing, and cannot see
//! a branch that merely skips a block. Here each edge gets one instruction, which sets its byte in the
//! shell's `edge_hits` and touches no register or flag. The edges are each function's entry, both sides
//! of each conditional jump, and each target of a jump table or a computed `goto`.

use std::collections::HashSet;
use std::fmt::Write;

/// Numbers edges from 1, across all the files that it is given.
#[derive(Default)]
pub struct Instrumenter {
    edge_count: u32,
}

impl Instrumenter {
    pub fn edge_count(&self) -> u32 {
        self.edge_count
    }

    pub fn instrument(&mut self, assembly: &str) -> String {
        let indirect_targets = indirect_targets(assembly);
        let mut output = String::new();
        for (section, line) in lines_with_sections(assembly) {
            let written = match first_words(line) {
                _ if !section.starts_with(".text") => writeln!(output, "{line}"),
                (".cfi_startproc", _) => writeln!(output, "{line}\n{}", self.mark()),
                (word, _) if word.strip_suffix(':').is_some_and(|label| indirect_targets.contains(label)) => {
                    writeln!(output, "{line}\n{}", self.mark())
                }
                (jump, target) if jump.starts_with('j') && !jump.starts_with("jmp") && line.starts_with('\t') => {
                    let (opposite, taken, not_taken) = (opposite(jump), self.mark(), self.mark());
                    writeln!(output, "\t{opposite} 1f\n{taken}\n\tjmp {target}\n1:\n{not_taken}")
                }
                _ => writeln!(output, "{line}"),
            };
            written.expect("a string takes any text");
        }
        output
    }

    fn mark(&mut self) -> String {
        self.edge_count += 1;
        format!("\tmovb $1, edge_hits+{}(%rip)", self.edge_count)
    }
}

/// Every condition has a negated spelling: `jle` and `jnle`.
fn opposite(jump: &str) -> String {
    jump.strip_prefix("jn").map_or_else(|| format!("jn{}", &jump[1..]), |condition| format!("j{condition}"))
}

/// The local labels whose addresses are stored in data, as `.quad .L7` or `.long .L7-.L3`.
fn indirect_targets(assembly: &str) -> HashSet<&str> {
    lines_with_sections(assembly)
        .filter(|(section, _)| !section.starts_with(".debug"))
        .map(|(_, line)| first_words(line))
        .filter(|(directive, operand)| matches!(*directive, ".quad" | ".long") && operand.starts_with(".L"))
        .filter_map(|(_, operand)| operand.split('-').next())
        .collect()
}

fn lines_with_sections(assembly: &str) -> impl Iterator<Item = (&str, &str)> {
    assembly.lines().scan("", |section, line| {
        if let (".section", name) | (name @ (".text" | ".data" | ".bss"), _) = first_words(line) {
            *section = name;
        }
        Some((*section, line))
    })
}

fn first_words(line: &str) -> (&str, &str) {
    let mut words = line.split_ascii_whitespace();
    (words.next().unwrap_or(""), words.next().unwrap_or(""))
}
