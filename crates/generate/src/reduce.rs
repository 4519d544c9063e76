//! Shrinks a program while it keeps a property.
