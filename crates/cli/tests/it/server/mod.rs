//! `espalier serve`, as its clients see it.

mod access;
mod campaigns;
mod events;
mod formats;
mod input;
mod operations;
mod unattended;
mod workers;

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpStream;
use std::process::{Child, Stdio};
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, kill_process};
use serde_json::{Value, json};
use ureq::http::{Request, Response};

use crate::project::Project;

/// It only ends a test that would otherwise wait for ever.
const PATIENCE: Duration = Duration::from_secs(120);
/// The path of the campaign that each server starts with.
const CAMPAIGN: &str = "/campaigns/default";

/// A server on a free port. It is killed when it is dropped.
struct Server {
    child: Child,
    /// An admin's.
    client: Client,
}

#[derive(Clone)]
struct Client {
    url: String,
    key: String,
}

impl Server {
    /// On a new workspace, with one campaign that has never run.
    fn fresh(options: &str) -> (Project, Self) {
        let project = Project::with(&[]);
        let server = Self::start(&project, &format!("serve {options}"), "");
        server.client.ok("POST", "/campaigns", json!({ "name": "default" }));
        (project, server)
    }

    /// The key is the one in the sign-in link, if there is such a link.
    fn start(project: &Project, command: &str, key: &str) -> Self {
        let mut command = project.command(&format!("{command} --listen 127.0.0.1:0"));
        let mut child = command.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap();
        let lines = BufReader::new(child.stderr.take().unwrap()).lines().map_while(Result::ok);
        let mut lines = lines.filter(|line| !line.starts_with("Broker at "));
        let (listening, sign_in) = (lines.next().unwrap(), lines.next().unwrap_or_default());
        let url = listening.strip_prefix("Listening on ").expect(&listening).to_owned();
        let key = sign_in.split_once("/#key=").map_or(key, |(_, key)| key).to_owned();
        std::thread::spawn(move || lines.for_each(|line| eprintln!("{line}")));
        Self { child, client: Client { url, key } }
    }

    fn stop(mut self) {
        kill_process(Pid::from_child(&self.child), Signal::TERM).unwrap();
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        let _ = self.child.kill().and_then(|()| self.child.wait());
    }
}

impl Client {
    fn with_key(&self, key: &str) -> Self {
        Self { url: self.url.clone(), key: key.to_owned() }
    }

    /// A client with a new key, and that key's id.
    fn issue(&self, grant: Value) -> (Self, u64) {
        let issued = self.ok("POST", "/keys", grant);
        (self.with_key(issued["key"].as_str().unwrap()), issued["id"].as_u64().unwrap())
    }

    /// `target` is a whole path. An empty key is left out.
    fn send(&self, method: &str, target: &str, headers: &[(&str, &str)], body: &[u8]) -> Response<ureq::Body> {
        let config = ureq::Agent::config_builder().http_status_as_error(false).proxy(None);
        let agent = config.timeout_global(Some(PATIENCE)).build().new_agent();
        let bearer = format!("Bearer {}", self.key);
        let key = (!self.key.is_empty()).then_some(("authorization", bearer.as_str()));
        let request = Request::builder().method(method).uri(format!("{}{target}", self.url));
        let request = headers.iter().chain(&key).fold(request, |request, &(name, value)| request.header(name, value));
        agent.run(request.body(body).unwrap()).unwrap()
    }

    /// `path` follows `/api/v1`, and a null body is none.
    fn call(&self, method: &str, path: &str, body: Value) -> Response<ureq::Body> {
        let body = if body.is_null() { String::new() } else { body.to_string() };
        self.send(method, &format!("/api/v1{path}"), &[], body.as_bytes())
    }

    #[track_caller]
    fn ok(&self, method: &str, path: &str, body: Value) -> Value {
        let mut response = self.call(method, path, body);
        let text = response.body_mut().read_to_string().unwrap();
        assert_eq!(response.status(), 200, "{method} {path}: {text}");
        serde_json::from_str(&text).unwrap()
    }

    #[track_caller]
    fn get(&self, path: &str) -> Value {
        self.ok("GET", path, Value::Null)
    }

    #[track_caller]
    fn refused(&self, method: &str, path: &str, body: Value, status: u16, cause: &str) {
        assert_problem(self.call(method, path, body), status, cause, &format!("{method} {path}"));
    }

    /// Adds a program to the campaign, and returns the path of its sample.
    fn upload(&self, text: &str) -> String {
        let files = json!({ "files": [{ "name": "upload.js", "text": text }] });
        assert_eq!(self.ok("POST", &format!("{CAMPAIGN}/samples"), files)["imported"], 1);
        let newest = &self.get(&format!("{CAMPAIGN}/samples?origin=imported"))["items"][0];
        format!("{CAMPAIGN}/samples/{}", newest["id"].as_str().unwrap())
    }

    /// Asks until the answer is as wanted.
    fn wait_for(&self, path: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let started = Instant::now();
        loop {
            let answer = self.get(path);
            if wanted(&answer) {
                return answer;
            }
            assert!(started.elapsed() < PATIENCE, "{path} is still {answer}");
            std::thread::sleep(Duration::from_millis(100));
        }
    }

    /// Sends the head of a request as it is, with the key, and returns the connection and the status.
    fn raw(&self, head: &str) -> (TcpStream, u16) {
        let mut stream = TcpStream::connect(self.url.trim_start_matches("http://")).unwrap();
        stream.set_read_timeout(Some(PATIENCE)).unwrap();
        write!(stream, "{head}\r\nAuthorization: Bearer {}\r\n\r\n", self.key).unwrap();
        let mut line = [0; "HTTP/1.1 200".len()];
        stream.read_exact(&mut line).unwrap();
        (stream, str::from_utf8(&line[9..]).unwrap().parse().unwrap())
    }
}

#[track_caller]
fn assert_problem(mut response: Response<ureq::Body>, status: u16, cause: &str, call: &str) {
    assert_eq!(response.status(), status, "{call}");
    assert_eq!(response.headers()["content-type"], "application/problem+json", "{call}");
    let problem: Value = response.body_mut().read_json().unwrap();
    assert!(problem["status"] == status && problem["title"].is_string(), "{call}: {problem}");
    assert!(problem["detail"].as_str().unwrap().contains(cause), "{call}: {problem}");
}
