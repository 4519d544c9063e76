//! Asks Node.js what the language makes of generated text.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, ChildStdout, Command, Stdio};

use espalier_ast::string::escape;

/// A process that applies one JavaScript function to the strings that it is given.
pub struct Session {
    node: Child,
    answers: BufReader<ChildStdout>,
}

impl Session {
    pub fn start(test: &str) -> Self {
        let script = format!(
            "const test = {test};
            require('readline').createInterface(process.stdin).on('line', (line) => {{
                try {{ console.log(JSON.stringify(test(JSON.parse(line)) || false)); }} catch {{ console.log(false); }}
            }});"
        );
        let mut command = Command::new("node");
        command.args(["-e", &script]).stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut node = command.spawn().expect("the tests need Node.js");
        Self { answers: BufReader::new(node.stdout.take().unwrap()), node }
    }

    /// Whether the function returns something truthy, and does not throw.
    pub fn passes(&mut self, text: &str) -> bool {
        self.ask(text).trim() != "false"
    }

    /// The function's result as JSON.
    pub fn ask(&mut self, text: &str) -> String {
        let line = format!("\"{}\"\n", escape(text));
        self.node.stdin.as_mut().unwrap().write_all(line.as_bytes()).unwrap();
        let mut answer = String::new();
        self.answers.read_line(&mut answer).unwrap();
        assert!(!answer.is_empty(), "Node.js did not answer. Was `npm ci` run in tests/tools?");
        answer
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        self.node.wait().unwrap();
    }
}
