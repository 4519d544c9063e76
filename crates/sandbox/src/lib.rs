//! Confines and limits a child process.
