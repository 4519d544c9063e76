import { useState } from "react";
import { useLocation } from "wouter";
import { useRead } from "../../api/hooks";
import type { Item } from "../../api/types";
import { Highlighted } from "../../code/Code";
import { usePath } from "../../shell/paths";
import { Check, Search, Select, Text } from "../../ui/controls";
import { count, percent, plural, visible, words } from "../../ui/format";
import { useSettled, useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table, type Column } from "../../ui/Table";
import { Adjust } from "../shared/Adjust";
import { SampleLink } from "../shared/programs";
import { Upload, UploadReport } from "../shared/uploads";
import { ORDERS, ORIGINS, OUTCOMES, PRIORITIES } from "../shared/words";

const COLUMNS: Column<Item<"list_samples">>[] = [
  { title: "Sample", cell: (it) => <SampleLink id={it.id} /> },
  {
    title: "Code",
    cell: (it) => (
      <code>
        <Highlighted source={it.excerpt} />
      </code>
    ),
    layout: "fill",
  },
  {
    title: "Notes",
    cell: (it) => (
      <>
        {it.has_plan && <Badge>plan</Badge>} {it.share > 0 && `${percent(it.share)} of the time`} {it.tags.join(", ")}
      </>
    ),
  },
  { title: "Origin", cell: (it) => <span title={visible(it.imported_from ?? "")}>{it.origin}</span> },
  { title: "Outcome", cell: (it) => it.outcome && <Badge>{it.outcome}</Badge> },
  { title: "Priority", cell: (it) => <Badge>{it.priority}</Badge> },
  { title: "New edges", cell: (it) => it.edges, layout: "number" },
  { title: "Bytes", cell: (it) => count(it.size), layout: "number" },
];

export default function Corpus() {
  const [view, path, [, navigate]] = [useView(), usePath(), useLocation()];
  const typed = useSettled({ selector: view.get("selector"), text: view.get("text"), tag: view.get("tag") });
  const query = {
    ...typed,
    origin: view.oneOf("origin", ORIGINS),
    priority: view.oneOf("priority", PRIORITIES),
    outcome: view.oneOf("outcome", OUTCOMES),
  };
  const samples = useRead(
    "list_samples",
    { ...query, order: view.oneOf("order", ORDERS), ...usePaging() },
    { steady: true },
  );
  const isFiltered = Object.values(query).some(Boolean);

  const [selected, select] = useState<string[]>([]);
  const [isAll, setAll] = useState(false);
  const ids = samples.data?.items.map((it) => it.id).filter((id) => selected.includes(id)) ?? [];
  const total = samples.data?.total ?? 0;
  const canTakeAll = total > ids.length && !query.outcome && !samples.isPlaceholderData;
  const { selector, text, tag, origin, priority } = query;
  const bulk = ids.length > 0 && (
    <>
      {canTakeAll && <Check label={`All ${count(total)} that match`} checked={isAll} onChange={setAll} />}
      <Adjust samples={canTakeAll && isAll ? { matches: { selector, text, tag, origin, priority } } : { ids }} />
    </>
  );

  return (
    <Page title="Corpus" actions={<Upload />}>
      <UploadReport />
      <div className="row" role="search">
        <Search
          label="Selector, such as ClassDeclaration > FunctionExpression.superClass"
          {...view.filter("selector")}
        />
        <Text aria-label="Text in the code" placeholder="Text in the code" {...view.filter("text")} />
        <Text aria-label="Tag" placeholder="Tag" size={8} {...view.filter("tag")} />
        <Select label="Origin" {...view.choice("origin", ORIGINS)} />
        <Select label="Priority" {...view.choice("priority", PRIORITIES)} />
        <Select label="Outcome" spell={words} {...view.choice("outcome", OUTCOMES)} />
        <Select label="Order" spell={words} {...view.choice("order", ORDERS)} />
      </div>
      <div className="panes">
        <Card
          title={samples.data ? plural(total, "sample") : "Samples"}
          actions={
            <>
              {bulk}
              <button onClick={() => void samples.refetch()}>Refresh</button>
              <Pager page={samples.data} />
            </>
          }
        >
          <Loaded query={samples}>
            {({ items }) => (
              <Table
                rows={items}
                id={(it) => it.id}
                columns={COLUMNS}
                selection={[selected, select]}
                onOpen={(it) => navigate(path(`/corpus/${it.id}`))}
                empty={
                  isFiltered ? (
                    <Empty title="No sample matches" />
                  ) : (
                    <Empty title="The corpus is empty">Start the campaign, or upload files of your own.</Empty>
                  )
                }
              />
            )}
          </Loaded>
        </Card>
      </div>
    </Page>
  );
}
