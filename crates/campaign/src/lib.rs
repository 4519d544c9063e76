//! The fuzzing loop: commands in, events out.
