import { Link, useLocation } from "wouter";
import { useAction, useRead } from "../../api/hooks";
import { useCampaign } from "../../api/session";
import type { Schemas } from "../../api/types";
import { hasStatus } from "../../api/client";
import { usePath } from "../../shell/paths";
import { Search, Select } from "../../ui/controls";
import { download } from "../../ui/files";
import { count, plural, visible } from "../../ui/format";
import { useSettled, useView } from "../../ui/hooks";
import { Card, Page, Tabs } from "../../ui/layout";
import { Reached } from "../../ui/marks";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Aim, Targets } from "../shared/Targets";
import { GROUPINGS } from "../shared/words";
import { Source } from "./Source";
import { Treemap } from "./Treemap";

const MOST_TILES = 3000;
const MOST_ROWS = 200;

type Summary = Schemas["CoverageSummary"];

/** The region that a row stands for. What is in parentheses has no name in the engine. */
function regionOf({ by }: Summary, name: string): string {
  if (name.startsWith("(") && by !== "function") return "function:*";
  return {
    function: `function:${name}`,
    namespace: `function:${name}::*`,
    file: `file:${name}`,
    folder: `file:${name}/*`,
  }[by];
}

/** A name alone stands for the functions that contain it. */
const asRegion = (text: string | undefined) => (!text || /^(function|file):/.test(text) ? text : `function:*${text}*`);

export default function Coverage() {
  const [view, path, campaign] = [useView(), usePath(), useCampaign()];
  const typed = view.get("within");
  const within = asRegion(useSettled({ typed }).typed);
  const by = view.choice("by", GROUPINGS);
  const summary = useRead("get_coverage", { within, by: by.value, limit: MOST_TILES }, { steady: true });
  const lcov = useAction("get_lcov");
  const isOneFunction = summary.data?.by === "function" && summary.data.rows.length === 1;
  const hasLines = summary.data?.build === "lines";

  const map = <Loaded query={summary}>{(it) => <EngineMap summary={it} />}</Loaded>;
  const source = within !== undefined && <Source key={within} region={within} hasLines={hasLines} />;
  return (
    <Page
      title="Coverage"
      about={
        <>
          {summary.data && (
            <span>
              <Reached {...summary.data} />
            </span>
          )}
          <Search
            label="A function's name, function:GLOB or file:GLOB"
            value={typed}
            onChange={(text) => view.set({ within: text, line: undefined })}
          />
          <Select label="Grouping" spell={(it) => `by ${it}`} {...by} />
          {typed && <Link href={path("/coverage")}>Whole engine</Link>}
        </>
      }
      actions={
        <>
          {hasLines && (
            <button onClick={() => lcov.start({ within }, (it) => download(`${campaign}.lcov`, it.lcov))}>lcov</button>
          )}
          {within && summary.data && <Aim targets={[within]}>Target this</Aim>}
        </>
      }
    >
      {hasStatus(summary.error, 409) ? (
        <Empty title="There is no coverage yet">{summary.error?.message}</Empty>
      ) : (
        <Tabs
          views={{
            ...(isOneFunction ? { source } : { map, source }),
            unreached: <Unreached within={within} />,
            targets: <Targets />,
          }}
        />
      )}
    </Page>
  );
}

function EngineMap({ summary }: { summary: Summary }) {
  const path = usePath();
  const separator = { file: "/", folder: "/", namespace: "::", function: undefined }[summary.by];
  const unmeasured = summary.unmeasured > 0 && (
    <span className="muted">{plural(summary.unmeasured, "sample")} not run on this build yet</span>
  );
  return (
    <div className="panes">
      <Card title={`Edges by ${summary.by}; green is reached`} className="wide" actions={unmeasured}>
        <Treemap
          rows={summary.rows}
          separator={separator}
          href={(row) => path("/coverage", { within: regionOf(summary, row.name) })}
        />
      </Card>
      <Card title="The largest first">
        <Rows summary={summary} />
      </Card>
    </div>
  );
}

function Unreached({ within }: { within: string | undefined }) {
  const unreached = useRead("list_unreached", { within, limit: MOST_ROWS });
  return (
    <Card title="The largest functions that nothing reaches">
      <Loaded query={unreached}>{(summary) => <Rows summary={summary} />}</Loaded>
    </Card>
  );
}

function Rows({ summary }: { summary: Summary }) {
  const [path, [, navigate]] = [usePath(), useLocation()];
  const rows = summary.rows.slice(0, MOST_ROWS);
  const more = summary.more + summary.rows.length - rows.length;
  return (
    <>
      <Table
        rows={rows}
        id={(row) => row.name}
        onOpen={(row) => navigate(path("/coverage", { within: regionOf(summary, row.name) }))}
        empty={<Empty title="There are none" />}
        columns={[
          { title: "Name", cell: (row) => <code title={visible(row.name)}>{visible(row.name)}</code>, layout: "fill" },
          { title: "Edges reached", cell: (row) => <Reached {...row} />, layout: "number" },
        ]}
      />
      {more > 0 && <p className="muted padded">And {count(more)} smaller ones. The filter above finds them.</p>}
    </>
  );
}
