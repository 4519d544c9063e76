//! Signing in to the broker, and TLS.

use std::process::Command;

use data_encoding::BASE64URL_NOPAD;
use nkeys::KeyPair;
use serde_json::{Value, json};

use super::{Nats, Process, server, wait_for_worker};
use crate::planted::run;
use crate::project::Project;

const SECRET: &str = "s3cr3t";

/// A server and a worker meet with these options, and nothing that they say holds the secret.
fn check_meets(project: &Project, options: &str, environment: &[(&str, &str)], worker_options: &str) {
    let hub = server(project, options);
    let mut command = project.command(&format!("worker --workspace a --name a --jobs 1 --nats {worker_options}"));
    let worker = Process::start(project, "a", command.envs(environment.iter().copied()));
    let listed = wait_for_worker(project, "a", |worker| worker["state"] == "fuzzing");
    for said in [hub.said(), worker.said(), listed.to_string(), project.text("activity --json")] {
        assert!(!said.contains(SECRET), "{said}");
    }
}

fn check_refused(project: &Project, options: &str, reason: &str) {
    let said = String::from_utf8(project.expect(1, &format!("worker --nats {options}")).stderr).unwrap();
    assert!(said.to_lowercase().contains(reason) && !said.contains(SECRET), "{said}");
}

#[test]
fn a_password_over_tls_with_client_certificates() {
    let project = Project::with(&[]);
    let leaf = "-CA ca.pem -CAkey ca.key -addext basicConstraints=CA:FALSE -addext subjectAltName=IP:127.0.0.1";
    for (name, options) in [("ca", ""), ("stranger", ""), ("broker", leaf), ("client", leaf)] {
        let key = "-newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes";
        let request = format!("req -x509 {key} -subj /CN={name} -keyout {name}.key -out {name}.pem {options}");
        run(Command::new("openssl").args(request.split_whitespace()).current_dir(project.path("")));
    }
    let tls = "tls { cert_file: broker.pem, key_file: broker.key, ca_file: ca.pem, verify: true, timeout: 60 }";
    let nats =
        Nats::start(&project, &format!("{tls}\nauthorization {{ user: me, password: '{SECRET}/', timeout: 60 }}"));
    let options = |user: &str, authority: &str| {
        format!("tls://{user}@{} --nats-ca {authority}.pem --nats-cert client.pem --nats-key client.key", nats.address)
    };
    let signed_in = format!("me:{SECRET}%2F");
    check_refused(&project, &options(&format!("me:{SECRET}"), "ca"), "authorization");
    check_refused(&project, &options(&signed_in, "stranger"), "certificate");
    check_refused(&project, &format!("nats://{signed_in}@127.0.0.1:port"), "url");
    check_meets(
        &project,
        &options(&signed_in, "ca"),
        &[("NATS_PASSWORD", &format!("{SECRET}/"))],
        &options("me", "ca"),
    );
}

#[test]
fn a_token() {
    let project = Project::with(&[]);
    let nats = Nats::start(&project, &format!("authorization {{ token: {SECRET}, timeout: 60 }}"));
    check_refused(&project, &format!("nats://not-{SECRET}@{}", nats.address), "authorization");
    check_meets(&project, &format!("nats://{SECRET}@{}", nats.address), &[("NATS_TOKEN", SECRET)], &nats.address);
}

#[test]
fn a_credentials_file() {
    let project = Project::with(&[]);
    let (operator, user) = (KeyPair::new_operator(), KeyPair::new_user());
    let (system, account) = (KeyPair::new_account(), KeyPair::new_account());
    let limits = json!({ "subs": -1, "data": -1, "payload": -1, "conn": -1, "mem_storage": -1, "disk_storage": -1 });
    let settings = format!(
        "operator: \"{}\"\nsystem_account: {system_key}\nresolver: MEMORY\nresolver_preload {{\n{system_key}: \"{}\"\n{}: \"{}\"\n}}",
        token(&operator, &operator, json!({ "type": "operator", "version": 2 })),
        token(&operator, &system, json!({ "type": "account", "version": 2 })),
        account.public_key(),
        token(&operator, &account, json!({ "type": "account", "version": 2, "limits": limits })),
        system_key = system.public_key(),
    );
    let claims = json!({ "type": "user", "version": 2, "subs": -1, "data": -1, "payload": -1 });
    let block = |title, text| format!("-----BEGIN {title}-----\n{text}\n------END {title}------\n\n");
    let file = block("NATS USER JWT", token(&account, &user, claims)) + &block("USER NKEY SEED", user.seed().unwrap());
    project.write("user.creds", file);
    project.write("broken.creds", SECRET);

    let nats = Nats::start(&project, &settings);
    check_refused(&project, &nats.address, "authorization");
    check_refused(&project, &format!("{} --nats-credentials broken.creds", nats.address), "broken.creds");
    let options = format!("{} --nats-credentials user.creds", nats.address);
    check_meets(&project, &options, &[], &options);
}

/// A JWT as NATS wants it.
fn token(issuer: &KeyPair, subject: &KeyPair, claims: Value) -> String {
    let header = json!({ "typ": "JWT", "alg": "ed25519-nkey" });
    let body = json!({ "iss": issuer.public_key(), "sub": subject.public_key(), "nats": claims });
    let signed = [header, body].map(|part| BASE64URL_NOPAD.encode(part.to_string().as_bytes())).join(".");
    format!("{signed}.{}", BASE64URL_NOPAD.encode(&issuer.sign(signed.as_bytes()).unwrap()))
}
