import { Link } from "wouter";
import { useRead } from "../../api/hooks";
import type { Item } from "../../api/types";
import { Output } from "../../code/Output";
import { useCampaignNames } from "../../shell/campaigns";
import { campaignPath } from "../../shell/paths";
import { Search, Select } from "../../ui/controls";
import { visible, words } from "../../ui/format";
import { useSettled, useView } from "../../ui/hooks";
import { Card, Page, Tabs } from "../../ui/layout";
import { Badge, When } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table, type Column } from "../../ui/Table";

interface Filter {
  user?: string;
  campaign?: string;
}

const WHO: Column<{ time: number; user: string; key?: number | null; campaign?: string | null }>[] = [
  { title: "When", cell: (it) => <When time={it.time} /> },
  {
    title: "Who",
    cell: (it) => (
      <>
        {visible(it.user)} <span className="muted">{it.key ? `key ${it.key}` : "command line"}</span>
      </>
    ),
  },
  {
    title: "Campaign",
    cell: (it) => it.campaign && <Link href={campaignPath(it.campaign)}>{visible(it.campaign)}</Link>,
  },
];

export default function Activity() {
  const view = useView();
  const campaign = view.choice("campaign", useCampaignNames());
  const filter = useSettled({ user: view.get("user"), campaign: view.get("campaign") });
  return (
    <Page
      title="Activity"
      actions={
        <>
          <Search label="User" {...view.filter("user")} />
          <Select label="Only campaign" placeholder="Every campaign" {...campaign} />
        </>
      }
    >
      <Tabs views={{ changes: <Changes filter={filter} />, tool_calls: <ToolCalls filter={filter} /> }} />
    </Page>
  );
}

/** One line, which opens to show the rest. */
function Folded({ line, texts }: { line: string; texts: string[] }) {
  if (!line) return null;
  return (
    <details>
      <summary className="clipped mono">{visible(line)}</summary>
      {texts.map((text, index) => (
        <Output key={index} text={text} />
      ))}
    </details>
  );
}

function Changes({ filter }: { filter: Filter }) {
  const log = useRead("list_activity", { ...filter, ...usePaging() }, { every: 5, steady: true });
  const request = ({ request }: Item<"list_activity">) =>
    Object.keys(request ?? {}).length > 0 && (
      <Folded line={JSON.stringify(request)} texts={[JSON.stringify(request, null, 2)]} />
    );
  return (
    <Card title="Every change, newest first" actions={<Pager page={log.data} />}>
      <Loaded query={log}>
        {({ items }) => (
          <Table
            rows={items}
            empty={<Empty title="No changes here" />}
            columns={[
              ...WHO,
              { title: "What", cell: (it) => words(it.operation) },
              { title: "Request", cell: request, layout: "fill" },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}

function ToolCalls({ filter }: { filter: Filter }) {
  const log = useRead("list_tool_calls", { ...filter, ...usePaging() }, { every: 5, steady: true });
  const change = ({ campaign, proposal, proposal_state: state }: Item<"list_tool_calls">) =>
    campaign &&
    proposal && (
      <>
        <Link href={campaignPath(campaign, "/proposals", { proposal: String(proposal) })}>Proposal {proposal}</Link>{" "}
        {state && <Badge>{state}</Badge>}
      </>
    );
  return (
    <Card title="Agents' tool calls, newest first" actions={<Pager page={log.data} />}>
      <Loaded query={log}>
        {({ items }) => (
          <Table
            rows={items}
            empty={
              <Empty title="No tool calls here">
                <code>espalier agent init</code> connects an agent.
              </Empty>
            }
            columns={[
              ...WHO,
              {
                title: "Tool",
                cell: (it) => (
                  <>
                    {visible(it.tool)} {it.failed && <Badge>failed</Badge>}
                  </>
                ),
              },
              {
                title: "Arguments and result",
                cell: (it) => <Folded line={it.arguments} texts={[it.arguments, it.result]} />,
                layout: "fill",
              },
              { title: "Change", cell: change },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
