import { useRead } from "../../api/hooks";
import type { Schemas } from "../../api/types";
import { Chart } from "../../ui/Chart";
import { compact, count, percent, share } from "../../ui/format";
import { Card } from "../../ui/layout";
import { Meter } from "../../ui/marks";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Targets } from "../shared/Targets";

const CHARTS = [
  { title: "Coverage", label: "Edges", figure: "edges", format: compact },
  { title: "Speed", label: "Runs a second", figure: "speed", format: compact },
  { title: "Valid share", label: "Valid", figure: "valid_share", format: percent },
  { title: "Findings", label: "Findings", figure: "findings", format: compact },
] as const;

/** There is no share while only imports have run. */
function valueAt(moment: Schemas["Figures"], figure: (typeof CHARTS)[number]["figure"]): number | null {
  return figure === "valid_share" && moment.new_samples === 0 ? null : moment[figure];
}

export function Statistics() {
  const statistics = useRead("get_statistics", {}, { every: 2 });
  return (
    <Loaded query={statistics}>
      {({ history, yields }) => (
        <>
          {history.length < 2 ? (
            <Empty title="Nothing to chart yet">
              Coverage, speed, the valid share and findings appear once it has run.
            </Empty>
          ) : (
            <div className="grid charts">
              {CHARTS.map(({ title, label, figure, format }) => (
                <Card key={title} title={title}>
                  <Chart
                    times={history.map((it) => it.seconds)}
                    series={{ [label]: history.map((it) => valueAt(it, figure)) }}
                    format={format}
                  />
                </Card>
              ))}
            </div>
          )}
          <div className="grid">
            <Card title="Yield of each mutator">
              <Yields yields={yields} />
            </Card>
            <Targets />
          </div>
        </>
      )}
    </Loaded>
  );
}

function Yields({ yields }: { yields: Schemas["MutatorYield"][] }) {
  const rate = (it: Schemas["MutatorYield"]) => share(it.edges, it.tries);
  const best = Math.max(...yields.map(rate));
  return (
    <Table
      rows={yields.toSorted((a, b) => rate(b) - rate(a))}
      id={(it) => it.mutator}
      empty={<Empty title="No mutator has run yet" />}
      columns={[
        { title: "Mutator", cell: (it) => it.mutator, layout: "fill" },
        { title: "Tries", cell: (it) => compact(it.tries), layout: "number" },
        { title: "Valid", cell: (it) => percent(share(it.valid, it.tries)), layout: "number" },
        { title: "Kept", cell: (it) => count(it.kept), layout: "number" },
        { title: "Crashes", cell: (it) => count(it.findings), layout: "number" },
        {
          title: "Edges per 1,000",
          cell: (it) => (
            <>
              {compact(rate(it) * 1000)} <Meter share={share(rate(it), best)} />
            </>
          ),
          layout: "number",
        },
      ]}
    />
  );
}
