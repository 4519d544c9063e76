//! Finds the instructions with which an instrumented engine marks its edges.

use std::io;
use std::ops::Range;

use iced_x86::{Code, Instruction, Mnemonic, OpKind};
use object::{Object, ObjectSection, ObjectSymbol};

use super::elf::{Binary, Elf};

const GUARD_BYTES: u64 = 4;

pub(super) fn guard_count(binary: &Binary) -> io::Result<u64> {
    Ok(guards(&binary.elf()?).map_or(0, |guards| (guards.end - guards.start) / GUARD_BYTES))
}

/// Each mark's address and edge, by ascending address.
pub(super) fn find(binary: &Binary) -> io::Result<Vec<(u32, u32)>> {
    let elf = binary.elf()?;
    let guards = guards(&elf);
    let hits = elf.symbol_by_name("edge_hits").map(|symbol| symbol.address()..symbol.address() + symbol.size());
    let mut marks = Vec::new();
    for function in binary.functions()? {
        // These pass the start of the guards, which is also the first of them.
        if function.symbol.is_some_and(|symbol| symbol.starts_with("sancov.module_ctor")) {
            continue;
        }
        let mut instructions = function.instructions(0).peekable();
        while let Some(instruction) = instructions.next() {
            let edge = match (&guards, &hits) {
                (Some(guards), _) => guard_edge(&instruction, instructions.peek(), guards),
                (None, Some(hits)) => stored_edge(&instruction, hits),
                (None, None) => None,
            };
            marks.extend(edge.map(|edge| (instruction.ip32(), edge as u32)));
        }
    }
    Ok(marks)
}

fn guards(elf: &Elf) -> Option<Range<u64>> {
    elf.section_by_name("__sancov_guards").map(|section| section.address()..section.address() + section.size())
}

/// With `trace-pc-guard`, each edge loads its guard's address. Shells number the guards in order, from 1.
fn guard_edge(instruction: &Instruction, next: Option<&Instruction>, guards: &Range<u64>) -> Option<u64> {
    let mut address = match instruction.mnemonic() {
        Mnemonic::Lea if instruction.is_ip_rel_memory_operand() => instruction.ip_rel_memory_address(),
        Mnemonic::Mov if instruction.op0_kind() == OpKind::Register => instruction.try_immediate(1).ok()?,
        _ => return None,
    };
    // Unoptimised code loads the function's first guard, and adds to it.
    if let Some(next) = next
        && next.mnemonic() == Mnemonic::Add
        && next.op0_register() == instruction.op0_register()
    {
        address = address.wrapping_add(next.try_immediate(1).unwrap_or(0));
    }
    let offset = guards.contains(&address).then(|| address - guards.start)?;
    offset.is_multiple_of(GUARD_BYTES).then_some(offset / GUARD_BYTES + 1)
}

/// In the built-in engine, each edge stores a byte at its number.
fn stored_edge(instruction: &Instruction, hits: &Range<u64>) -> Option<u64> {
    let is_store = instruction.code() == Code::Mov_rm8_imm8 && instruction.is_ip_rel_memory_operand();
    let address = instruction.ip_rel_memory_address();
    (is_store && hits.contains(&address)).then(|| address - hits.start)
}
