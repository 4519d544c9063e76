import uPlot from "uplot";
import type { Schemas } from "../../api/types";
import { Chart } from "../../ui/Chart";
import { compact, count, duration, percent, plural } from "../../ui/format";
import { Facts } from "../../ui/layout";
import { Badge, Meter, When } from "../../ui/marks";
import { Table } from "../../ui/Table";
import { FindingLink } from "./programs";

type Arm = Schemas["ExperimentArm"];

interface Measure {
  name: string;
  of: (arm: Arm) => number;
  format?: (value: number) => string;
}

const MEASURES: Measure[] = [
  { name: "Edges gained", of: (arm) => arm.new_edges },
  { name: "Edges that the other lacks", of: (arm) => arm.only_edges },
  { name: "New findings", of: (arm) => arm.new_findings.length },
  { name: "Repeats of findings", of: (arm) => arm.repeats },
  { name: "Runs", of: (arm) => arm.figures.executions },
  { name: "Valid share", of: (arm) => arm.figures.valid_share, format: percent },
];

/** An experiment's two arms, side by side. */
export function Comparison({ experiment }: { experiment: Schemas["Experiment"] }) {
  const { baseline, candidate, state, seconds } = experiment;
  const arms = [baseline, candidate];
  const targets = baseline.targets.map(({ name, edges }, index): Measure => ({
    name: `${name}, of ${plural(edges, "edge")}`,
    of: (arm) => arm.targets[index]?.reached ?? 0,
  }));
  const [times, first = [], second = []] = uPlot.join(
    arms.map(({ history, figures, new_edges }) => [
      history.map((it) => it.seconds),
      history.map((it) => Math.max(0, it.edges - figures.edges + new_edges)),
    ]),
  );
  const findings = [...new Set(arms.flatMap((arm) => arm.new_findings))];
  const column = (title: string, arm: Arm, other: Arm) => ({
    title,
    layout: "number" as const,
    cell: ({ of, format = count }: Measure) =>
      of(arm) > of(other) ? <strong>{format(of(arm))}</strong> : format(of(arm)),
  });
  return (
    <>
      <Facts
        facts={{
          Question: experiment.question,
          State: (
            <>
              <Badge>{state}</Badge> {state === "running" && <Meter share={candidate.figures.seconds / seconds} />}
            </>
          ),
          Failure: experiment.failure,
          Baseline: baseline.label,
          Candidate: candidate.label,
          "Set up": (
            <>
              {duration(seconds)} with {plural(experiment.jobs, "job")} each on {experiment.engine}, by{" "}
              {experiment.author}, <When time={experiment.started} />
            </>
          ),
          Findings: findings.length > 0 && (
            <div className="row">
              {findings.map((id) => (
                <FindingLink key={id} id={id} />
              ))}
            </div>
          ),
        }}
      />
      <Table
        rows={[...MEASURES, ...targets]}
        columns={[
          { title: "Measure", cell: (it) => it.name, layout: "fill" },
          column("Baseline", baseline, candidate),
          column("Candidate", candidate, baseline),
        ]}
      />
      {times.length > 1 && (
        <Chart
          times={[...times]}
          series={{ "Edges gained by the baseline": [...first], "By the candidate": [...second] }}
          format={compact}
        />
      )}
    </>
  );
}
