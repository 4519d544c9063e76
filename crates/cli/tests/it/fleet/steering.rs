//! What a user says on the server holds on the workers.

use super::{Nats, count, server, wait_for_worker, wait_until, worker};
use crate::project::Project;

#[test]
fn a_worker_follows_imports_shares_targets_and_allowed_flags() {
    let large = format!("var large = '{}';", "x".repeat(50_000));
    let project = Project::with(&[("large.js", &large), ("chosen.js", "var chosen = [1, 2].map((x) => x + 1);")]);
    let nats = Nats::start(&project, "");
    let process = worker(&project, "a", &format!("{} --allow-flag --allowed", nats.address));
    process.wait_for("the campaign is not running");
    let hub = server(&project, &nats.address);
    wait_for_worker(&project, "a", |worker| worker["state"] == "fuzzing");

    project.json("corpus import --no-run large.js chosen.js");
    project.json("corpus search --text chosen --origin imported --set-share 30%");
    project.json("targets set function:js_array_every");
    for sql in [
        "SELECT count(*) = 2 FROM listing WHERE origin = 'imported' AND ending = 'ok'",
        "SELECT count(*) FROM samples WHERE parent IN (SELECT id FROM samples JOIN steering USING (arrival) WHERE share > 0)",
        "SELECT sum(reached) FROM targets",
    ] {
        wait_until(|| count(&project, sql) > 0, || sql.into());
    }

    project.json("config set execution.flags [\"--other\"]");
    let reason = "revision 1 is refused, and the one before stays: the configuration has the flag `--other`";
    process.wait_for(reason);
    hub.wait_for(reason);
    project.json("config set execution.flags [\"--allowed\"]");
    wait_for_worker(&project, "a", |worker| worker["revision"] == 2 && worker["reason"].is_null());
    let sql = "SELECT count(*) FROM samples WHERE flags LIKE ";
    wait_until(|| count(&project, &format!("{sql} '%--allowed%'")) > 0, || "a sample with the flag".into());
    assert_eq!(count(&project, &format!("{sql} '%--other%'")), 0);

    worker(&project, "b", &nats.address).wait_for("the configuration has the flag `--allowed`");
}
