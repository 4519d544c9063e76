//! Runs one script in a JavaScript engine and reports what it reached.
