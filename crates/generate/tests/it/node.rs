//! Asks Node.js what the language makes of generated text.

use std::io::Write;
use std::process::{Command, Stdio};

/// The cases for which a JavaScript function throws or returns something falsy. Each case is an expression.
pub fn failures(cases: &[String], test: &str) -> Vec<String> {
    let script = format!(
        "[{}].forEach((value, index) => {{
            try {{ if (({test})(value)) return; }} catch {{}}
            console.log(index);
        }});",
        cases.join(",\n")
    );
    let mut node =
        Command::new("node").stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().expect("the tests need Node.js");
    node.stdin.take().unwrap().write_all(script.as_bytes()).unwrap();
    let output = node.wait_with_output().unwrap();
    assert!(output.status.success());
    String::from_utf8(output.stdout)
        .unwrap()
        .lines()
        .map(|line| cases[line.parse::<usize>().unwrap()].clone())
        .collect()
}
