import { useState } from "react";
import { useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import type { Result } from "../../api/types";
import { Diff } from "../../code/Diff";
import { Act, Ask } from "../../ui/actions";
import { Field, Text } from "../../ui/controls";
import { visible } from "../../ui/format";
import { Card, Facts } from "../../ui/layout";
import { Badge, Reached, When } from "../../ui/marks";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Changes } from "../shared/Changes";
import { Comparison } from "../shared/Comparison";
import { Programs, SampleLink } from "../shared/programs";

export function Proposal({ number }: { number: number }) {
  const proposal = useRead("get_proposal", { number }, { every: 3 });
  return <Loaded query={proposal}>{(it) => <Review proposal={it} />}</Loaded>;
}

function Review({ proposal }: { proposal: Result<"get_proposal"> }) {
  const { number, state, subject, decision, preview } = proposal;
  const experiment = useRead("get_experiment", proposal.experiment ? { number: proposal.experiment } : undefined);
  const sample = /^plan of (\w+)$/.exec(subject)?.[1];
  return (
    <>
      <Card title={`Proposal ${number}`} actions={<Decide proposal={proposal} />}>
        {state === "stale" && (
          <p className="notice caution">What it changes has been changed since, so it can only be rejected.</p>
        )}
        <Facts
          facts={{
            State: <Badge>{state}</Badge>,
            Changes: sample ? (
              <>
                plan of <SampleLink id={sample} />
              </>
            ) : (
              subject
            ),
            By: (
              <>
                {proposal.author}, <When time={proposal.created} />
              </>
            ),
            Reason: <p className="prose">{visible(proposal.reason)}</p>,
            Evidence: !proposal.experiment && "No experiment has tried it.",
            Undoes: proposal.undoes && `proposal ${proposal.undoes}`,
            Decided: decision && (
              <>
                by {decision.user}, <When time={decision.time} />
              </>
            ),
            Comment: decision?.comment,
          }}
        />
        <h3 className="caption">Diff</h3>
        {proposal.changes.length > 0 ? <Changes changes={proposal.changes} /> : <Diff settings diff={proposal.diff} />}
      </Card>
      <div className="stack">
        {proposal.experiment && (
          <Card title={`Evidence: experiment ${proposal.experiment}`}>
            <Loaded query={experiment}>{(it) => <Comparison experiment={it} />}</Loaded>
          </Card>
        )}
        <Card title="Preview">
          <Programs
            programs={preview.programs.map((text) => ({ source: text, diff: sample && text, mutations: [] }))}
          />
          <Table
            rows={preview.targets}
            columns={[
              { title: "Target", cell: (it) => it.name, layout: "wrap" },
              { title: "Reached so far", cell: (it) => <Reached {...it} />, layout: "number" },
            ]}
          />
        </Card>
      </div>
    </>
  );
}

function Decide({ proposal: { number, state } }: { proposal: Result<"get_proposal"> }) {
  const [comment, setComment] = useState("");
  const direct = useCan()("change_config");
  const remark = (label: string, required: boolean) => (
    <Field label={label} hint="Its author can read this.">
      <Text required={required} value={comment} onChange={setComment} />
    </Field>
  );
  if (state === "accepted" || state === "applied") {
    return (
      <Ask
        title="Undo"
        verb="Undo"
        operation="undo_proposal"
        request={{ number, reason: comment, direct }}
        done={direct ? "It is undone." : "The reverse waits for review."}
      >
        {remark("Reason", true)}
      </Ask>
    );
  }
  if (state !== "pending" && state !== "stale") return null;
  return (
    <>
      <Ask title="Reject" verb="Reject" operation="reject_proposal" request={{ number, comment }}>
        {remark("Comment", false)}
      </Ask>
      <Act
        className="primary"
        operation="accept_proposal"
        request={{ number }}
        disabled={state === "stale"}
        done="The change is in force."
      >
        Accept
      </Act>
    </>
  );
}
