import { useMemo, useState } from "react";
import { Link } from "wouter";
import { useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import type { Schemas } from "../../api/types";
import { count, plural, visible } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { useWindow } from "../../ui/window";
import { SampleLink } from "../shared/programs";
import { Aim } from "../shared/Targets";

const CONTEXT = 12;

export function Source({ region, hasLines }: { region: string; hasLines: boolean }) {
  const line = useView().get("line");
  const files = useRead("get_annotated_source", hasLines ? { region } : undefined);
  return (
    <div className="panes">
      <Card title="Source" className="wide">
        {hasLines ? (
          <Loaded query={files}>{(it) => <Lines files={it} />}</Loaded>
        ) : (
          <Empty title="This build has no line information">
            Build the engine with debug information to see its lines.
          </Empty>
        )}
      </Card>
      <Reaching region={line ? `file:${line}-${line.split(":").at(-1)}` : region} isLine={line !== undefined} />
    </div>
  );
}

type Line = Schemas["AnnotatedLine"] & { place: string };

/** A function has edges in what was inlined into it, far away. Each stretch near edges comes under its own heading. */
function excerpt({ file, lines }: Schemas["Annotated"]): (string | Line)[] {
  const isNear = (index: number) =>
    lines.slice(Math.max(0, index - CONTEXT), index + CONTEXT + 1).some(({ edges }) => edges > 0);
  return lines.flatMap((line, index) => {
    if (!isNear(index)) return [];
    const place = `${file}:${line.line}`;
    return index > 0 && isNear(index - 1) ? [{ ...line, place }] : [place, { ...line, place }];
  });
}

function Lines({ files }: { files: Schemas["Annotated"][] }) {
  const view = useView();
  const rows = useMemo(() => files.flatMap(excerpt), [files]);
  const chosen = view.get("line");
  const { shown, outer, inner } = useWindow(
    rows,
    rows.findIndex((row) => typeof row !== "string" && row.place === chosen),
  );
  const hasText = files.some(({ lines }) => lines.some(({ text }) => text !== null));

  const line = ({ line, place, reached, edges, text }: Line) => {
    const cells = (
      <>
        <span className="gutter">{line}</span>
        <span className="gutter">{edges > 0 && `${reached}/${edges}`}</span> {visible(text ?? "")}
      </>
    );
    if (edges === 0) return <div key={place}>{cells}</div>;
    const tone = reached === 0 ? "removed" : reached < edges ? "changed" : "added";
    return (
      <Link
        key={place}
        replace
        href={view.href({ line: place })}
        className={tone}
        aria-label={`Line ${line}: ${reached} of ${edges} edges`}
        aria-current={place === chosen}
      >
        {cells}
      </Link>
    );
  };
  const heading = (place: string) => (
    <strong key={`from ${place}`} className="caption">
      {visible(place)}
      {!hasText && <span className="muted">(its text shows once the server is started with --source)</span>}
    </strong>
  );
  return (
    <div {...outer}>
      <div {...inner}>{shown.map((row) => (typeof row === "string" ? heading(row) : line(row)))}</div>
    </div>
  );
}

function Reaching({ region, isLine }: { region: string; isLine: boolean }) {
  const isAllowed = useCan()("find_samples_reaching");
  // Finding them runs the corpus again, which mere browsing should not do.
  const [isAsked, setAsked] = useState(false);
  const isWanted = isAllowed && (isLine || isAsked);
  const replayed = useRead("find_samples_reaching", isWanted ? { region } : undefined, { once: true });
  return (
    <Card
      title={isLine ? "Samples that reach the line" : "Samples that reach this code"}
      actions={isLine && <Aim targets={[region]}>Target this line</Aim>}
    >
      {isWanted ? (
        <Loaded query={replayed}>
          {({ samples, untried }) => (
            <>
              <Table
                rows={samples}
                id={(it) => it.id}
                empty={<Empty title="No sample reaches it">Target it, and the campaign works towards it.</Empty>}
                columns={[
                  { title: "Sample", cell: (it) => <SampleLink id={it.id} />, layout: "fill" },
                  { title: "Its edges", cell: (it) => count(it.edges), layout: "number" },
                  { title: "Bytes", cell: (it) => count(it.size), layout: "number" },
                ]}
              />
              {untried > 0 && (
                <p className="muted padded">There was no time to run {plural(untried, "more sample")}.</p>
              )}
            </>
          )}
        </Loaded>
      ) : (
        <Empty title="Click a line to see its samples, or to target it">
          <button disabled={!isAllowed} onClick={() => setAsked(true)}>
            Find those of all this code
          </button>
        </Empty>
      )}
    </Card>
  );
}
