import { useState } from "react";
import { Link } from "wouter";
import type { Result } from "../../api/types";
import { Output } from "../../code/Output";
import { usePath } from "../../shell/paths";
import { Check, Search } from "../../ui/controls";
import { duration, plural, visible } from "../../ui/format";
import { Card } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Empty } from "../../ui/states";
import { useWindow } from "../../ui/window";
import { Evidence } from "../shared/Evidence";

type Ran = Result<"run_program">;

export function Outcome({ ran }: { ran: Ran }) {
  const summary = (
    <>
      <span className="muted">
        {visible(ran.detail)} · {duration(ran.seconds)} · {plural(ran.edges, "edge")}
      </span>
      <Badge>{ran.outcome}</Badge>
    </>
  );
  return (
    <>
      <Card title="Output" actions={summary}>
        {ran.output ? <Output text={ran.output} /> : <p className="muted padded">It printed nothing.</p>}
        {ran.oracles.map(({ oracle, compared, obstacle }) => (
          <p key={oracle} className="caption">
            <Badge>{oracle}</Badge>{" "}
            {visible(obstacle ?? `compared ${compared.map((name) => name || "(anonymous)").join(", ")}`)}
          </p>
        ))}
        {ran.findings.map((finding) => (
          <article key={finding.id}>
            <p className="notice failure">{visible(finding.signature)}</p>
            {finding.kind !== "crash" && <Evidence finding={finding} />}
          </article>
        ))}
      </Card>
      <Reached ran={ran} />
    </>
  );
}

/** The engine's functions, or the blocks that were asked for, in the order in which they were first reached. */
function Reached({ ran }: { ran: Ran }) {
  const path = usePath();
  const [filter, setFilter] = useState("");
  const [onlyNew, setOnlyNew] = useState(false);
  const fresh = new Set(ran.new_functions);
  const places =
    ran.blocks?.map((it) => ({ name: it.function, place: it.file && `${it.file}:${it.line}` })) ??
    ran.functions?.map((name) => ({ name, place: "" })) ??
    [];
  const rows = places
    .map((it, index) => ({ ...it, order: index + 1 }))
    .filter(({ name }) => name.toLowerCase().includes(filter.toLowerCase()) && (!onlyNew || fresh.has(name)));
  const { shown, outer, inner } = useWindow(rows);
  const actions = (
    <>
      <Search label="Filter" value={filter} onChange={setFilter} />
      <Check label={plural(ran.new_edges ?? 0, "new edge")} checked={onlyNew} onChange={setOnlyNew} />
    </>
  );
  return (
    <Card title="Coverage, in the order reached" actions={actions}>
      {rows.length === 0 ? (
        <Empty title="Nothing to list" />
      ) : (
        <div {...outer}>
          <div {...inner}>
            {shown.map(({ name, place, order }) => (
              <Link key={order} href={path("/coverage", { within: `function:${name}` })}>
                <span className="gutter">{order}</span>
                {visible(name)}
                <span className="muted">{place}</span>
                {fresh.has(name) && <span className="badge good">new</span>}
              </Link>
            ))}
          </div>
        </div>
      )}
    </Card>
  );
}
