//! How large and how deep a program may be.

/// The longest source that [`parse`](crate::parse) takes.
pub const MAX_SOURCE_BYTES: usize = 8 << 20;

/// How many brackets of any kind may be open at once in a source.
pub const MAX_BRACKET_DEPTH: usize = 1_000;

/// How many nodes may lie on a path from the root. A chain such as `a + b + c` takes one for each operator.
pub const MAX_DEPTH: usize = 10_000;

/// The stack that a thread needs to recurse through a tree of [`MAX_DEPTH`]. Only the part in use takes memory.
pub const STACK_SIZE: usize = 128 << 20;
