//! Finds the basic blocks of machine code.
//!
//! A breakpoint in data or in the middle of an instruction would corrupt the engine and make false findings.
//! So a function is read from end to end only where everything in it agrees that it is all code.

use std::collections::BTreeSet;
use std::io;

use iced_x86::{FlowControl, Instruction, Mnemonic};

use super::elf::{Binary, Function};
use crate::profile::Stock;

/// Part of a build id. Raise it with any change to which blocks are found, as that renumbers the edges.
pub(crate) const BLOCKS_VERSION: u32 = 1;

/// The address of each block, ascending.
pub(super) fn find(binary: &Binary, stock: &Stock) -> io::Result<Vec<u32>> {
    let functions = binary.functions()?;
    let of_engine = functions.iter().filter(|it| it.symbol.is_none_or(|symbol| stock.is_engine_symbol(symbol)));
    Ok(of_engine.flat_map(blocks_of).collect())
}

fn blocks_of(function: &Function) -> Vec<u32> {
    const INT3: u8 = 0xcc;
    let mut offsets = sweep(function).unwrap_or_else(|| follow(function));
    offsets.sort_unstable();
    offsets.dedup();
    // The engine's own `int3` is a crash, which must not pass for a breakpoint.
    offsets.retain(|&offset| function.code.get(offset).is_some_and(|&byte| byte != INT3));
    offsets.into_iter().map(|offset| function.address + offset as u32).collect()
}

/// Decodes every byte, which also finds the targets of jump tables. `None` if there may be data among them.
fn sweep(function: &Function) -> Option<Vec<usize>> {
    let mut is_boundary = vec![false; function.code.len()];
    let (mut blocks, mut starts_block) = (Vec::new(), true);
    for instruction in function.instructions(0) {
        let refers_to_itself =
            instruction.is_ip_rel_memory_operand() && function.offset_of(instruction.ip_rel_memory_address()) > Some(0);
        if instruction.is_invalid() || refers_to_itself {
            return None;
        }
        let offset = function.offset_of(instruction.ip())?;
        is_boundary[offset] = true;
        if starts_block && matches!(instruction.mnemonic(), Mnemonic::Nop | Mnemonic::Int3) {
            continue;
        }
        blocks.extend(starts_block.then_some(offset));
        blocks.extend(function.target_of(&instruction));
        starts_block = !falls_through(&instruction) || instruction.flow_control() == FlowControl::ConditionalBranch;
    }
    blocks.iter().all(|&offset| is_boundary[offset]).then_some(blocks)
}

/// Decodes only what direct jumps lead to from the entry.
fn follow(function: &Function) -> Vec<usize> {
    let (mut blocks, mut pending) = (BTreeSet::new(), vec![0]);
    let mut is_interior = vec![false; function.code.len()];
    while let Some(start) = pending.pop() {
        if !blocks.insert(start) {
            continue;
        }
        for instruction in function.instructions(start) {
            let Some(offset) = function.offset_of(instruction.ip()).filter(|_| !instruction.is_invalid()) else {
                return Vec::new();
            };
            is_interior[offset + 1..offset + instruction.len()].fill(true);
            pending.extend(function.target_of(&instruction));
            if instruction.flow_control() == FlowControl::ConditionalBranch {
                pending.extend(function.offset_of(instruction.next_ip()));
                break;
            } else if !falls_through(&instruction) {
                break;
            }
        }
    }
    if blocks.iter().any(|&offset| is_interior[offset]) { Vec::new() } else { blocks.into_iter().collect() }
}

fn falls_through(instruction: &Instruction) -> bool {
    use FlowControl::{Exception, IndirectBranch, Interrupt, Return, UnconditionalBranch};
    !matches!(instruction.flow_control(), UnconditionalBranch | IndirectBranch | Return | Interrupt | Exception)
}

#[cfg(test)]
mod tests {
    use super::*;

    fn check(code: &[u8], expected: &[u32]) {
        let blocks = blocks_of(&Function { address: 0x1000, code, symbol: None });
        assert_eq!(blocks.iter().map(|address| address - 0x1000).collect::<Vec<_>>(), expected, "{code:x?}");
    }

    #[test]
    fn both_sides_of_a_branch_are_blocks() {
        // je +1; ret; ret
        check(&[0x74, 0x01, 0xc3, 0xc3], &[0, 2, 3]);
    }

    #[test]
    fn the_cases_of_a_jump_table_are_found_past_their_padding() {
        // jmp rax; nop; ret; int3; ret
        check(&[0xff, 0xe0, 0x90, 0xc3, 0xcc, 0xc3], &[0, 3, 5]);
    }

    #[test]
    fn the_engines_own_trap_is_no_block() {
        // je +1; ret; int3
        check(&[0x74, 0x01, 0xc3, 0xcc], &[0, 2]);
    }

    #[test]
    fn data_in_a_function_gets_no_breakpoint() {
        // lea rax, [rip + 2]; jmp rax; a table that reads as two `ret`
        check(&[0x48, 0x8d, 0x05, 0x02, 0, 0, 0, 0xff, 0xe0, 0xc3, 0xc3], &[0]);
        // ret; a byte that is no instruction; ret
        check(&[0xc3, 0x06, 0xc3], &[0]);
    }

    #[test]
    fn a_function_that_jumps_into_an_instruction_is_left_out() {
        // je +1; mov al, 0xc3; ret
        check(&[0x74, 0x01, 0xb0, 0xc3, 0xc3], &[]);
    }
}
