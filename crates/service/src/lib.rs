//! Every operation that a user can ask of Espalier.
