import { memo, useState } from "react";
import { Link } from "wouter";
import { useEvents } from "../../api/events";
import type { Schemas } from "../../api/types";
import { Diff } from "../../code/Diff";
import { usePath } from "../../shell/paths";
import { Check, Search, Select } from "../../ui/controls";
import { plural, visible, words } from "../../ui/format";
import { useSettled, useShortcut, useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Empty, Failure } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Mutations, SampleLink } from "../shared/programs";
import { OUTCOMES } from "../shared/words";

type Step = Schemas["ObservedStep"];

const REMEMBERED = 1000;
const SHOWN = { live: 12, paused: 100 };

/** A job's number, with the name of its worker unless it is the server's own. */
const executor = ({ job, worker }: Step) => (worker ? `${job} on ${visible(worker)}` : String(job));

export default function Observer() {
  const view = useView();
  const [isPaused, setPaused] = useState(false);
  const { parent } = useSettled({ parent: view.get("parent")?.trim() });
  useShortcut(".", () => setPaused(!isPaused));
  return (
    <Page
      title="Observer"
      actions={
        <>
          <Search label="Only variants of the sample…" {...view.filter("parent")} />
          <Select label="Outcome" spell={words} {...view.choice("outcome", OUTCOMES)} />
          <Check
            label="Only kept"
            checked={view.get("only") === "kept"}
            onChange={(only) => view.set({ only: only ? "kept" : undefined })}
          />
          <button className="primary" title="The key is ." onClick={() => setPaused(!isPaused)}>
            {isPaused ? "Resume" : "Pause"}
          </button>
        </>
      }
    >
      <Timeline key={parent} parent={parent} isPaused={isPaused} />
    </Page>
  );
}

function Timeline({ parent, isPaused }: { parent: string | undefined; isPaused: boolean }) {
  const [view, path] = [useView(), usePath()];
  // Newest first.
  const [{ steps, running }, setSeen] = useState({ steps: [] as Step[], running: true });
  const broken = useEvents("read_observer", isPaused ? undefined : { parent }, (timeline) =>
    setSeen((seen) => {
      const fresh = timeline.steps.filter((step) => step.sequence > (seen.steps[0]?.sequence ?? -1));
      return { running: timeline.running, steps: [...fresh.reverse(), ...seen.steps].slice(0, REMEMBERED) };
    }),
  );

  const latest = [...new Map(steps.toReversed().map((step) => [executor(step), step])).values()].sort(
    (a, b) => (a.worker ?? "").localeCompare(b.worker ?? "") || a.job - b.job,
  );
  const job = view.get("job") ?? (latest[0] ? executor(latest[0]) : "0");
  const [outcome, onlyKept] = [view.get("outcome"), view.get("only") === "kept"];
  const shown = steps.filter(
    (it) => executor(it) === job && (!outcome || it.outcome === outcome) && (!onlyKept || it.kept),
  );
  const state = <Badge>{isPaused ? "paused" : running ? "live" : "stopped"}</Badge>;

  return (
    <>
      <Failure error={broken} />
      {!running && (
        <p className="notice caution">
          The campaign is not running, so no more steps will come.{" "}
          <Link href={path("")}>Start it in the overview.</Link>
        </p>
      )}
      <Card title="Executors" className="brief">
        <Table
          rows={latest}
          id={executor}
          current={job}
          onOpen={(step) => view.set({ job: executor(step) })}
          empty={<Empty title="No executor has reported yet" />}
          columns={[
            { title: "Job", cell: executor },
            { title: "Picked", cell: (step) => <Picked step={step} /> },
            {
              title: "Mutations",
              cell: (step) => step.mutations.map((it) => `${it.mutator} ${it.detail}`).join("; "),
              layout: "fill",
            },
            { title: "Outcome", cell: (step) => <Badge>{step.outcome}</Badge> },
          ]}
        />
      </Card>
      <div className="panes">
        <Card title={`Timeline of job ${job}`} actions={state}>
          {shown.slice(0, isPaused ? SHOWN.paused : SHOWN.live).map((step) => (
            <Entry key={step.sequence} step={step} />
          ))}
          {shown.length === 0 && (
            <Empty title="No steps to show">
              Some of the variants that it runs appear here as diffs, newest first.
            </Empty>
          )}
        </Card>
      </div>
    </>
  );
}

const Picked = ({ step }: { step: Step }) =>
  step.parent ? <SampleLink id={step.parent} /> : <span className="muted">generated</span>;

const Entry = memo(function Entry({ step }: { step: Step }) {
  return (
    <article>
      <div className="caption row">
        <span className="muted">#{step.sequence}</span>
        <Picked step={step} />
        <span className="row grow">
          <Mutations mutations={step.mutations} />
        </span>
        {step.new_edges > 0 && <span className="good">{plural(step.new_edges, "new edge")}</span>}
        {step.kept && (
          <span>
            kept as <SampleLink id={step.kept} />
          </span>
        )}
        <Badge>{step.outcome}</Badge>
      </div>
      {step.diff && <Diff diff={step.diff} />}
      {step.cut && <p className="muted padded">The diff is not shown whole.</p>}
    </article>
  );
});
