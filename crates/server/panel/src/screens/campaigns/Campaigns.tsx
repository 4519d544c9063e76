import { Link, useLocation } from "wouter";
import { useRead } from "../../api/hooks";
import { campaignPath } from "../../shell/paths";
import { Check } from "../../ui/controls";
import { count, duration, percent } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { StartOrPause } from "../shared/campaigns";
import { NewCampaign } from "./NewCampaign";

export default function Campaigns() {
  const [view, [, navigate]] = [useView(), useLocation()];
  const campaigns = useRead("list_campaigns", { limit: 1000 }, { every: 2 });
  const cores = useRead("get_cores", {}, { every: 2 }).data;
  const withArchived = view.get("archived") !== undefined;
  const filter = (
    <Check
      label="Show archived"
      checked={withArchived}
      onChange={(on) => view.set({ archived: on ? "shown" : undefined })}
    />
  );
  return (
    <Page
      title="Campaigns"
      about={
        cores && (
          <span className="muted">
            {cores.used} of {cores.budget} cores in use
          </span>
        )
      }
      actions={<NewCampaign />}
    >
      <Card title="In this workspace" actions={filter}>
        <Loaded query={campaigns}>
          {({ items }) => (
            <Table
              rows={items.filter(({ state }) => withArchived || state !== "archived")}
              id={(it) => it.name}
              onOpen={(it) => navigate(campaignPath(it.name))}
              empty={
                <Empty title="No campaigns yet">
                  A new one can start from nothing, or from JavaScript files of your own.
                </Empty>
              }
              columns={[
                { title: "Name", cell: (it) => <Link href={campaignPath(it.name)}>{it.name}</Link> },
                { title: "State", cell: (it) => <Badge>{it.state}</Badge> },
                { title: "Engine", cell: (it) => `${it.engine} × ${it.jobs}` },
                { title: "Goal", cell: (it) => it.failure ?? it.goal, layout: "fill" },
                { title: "Edges", cell: (it) => count(it.figures.edges), layout: "number" },
                { title: "Corpus", cell: (it) => count(it.figures.corpus), layout: "number" },
                { title: "Runs/s", cell: (it) => count(it.figures.speed), layout: "number" },
                { title: "Valid", cell: (it) => percent(it.figures.valid_share), layout: "number" },
                { title: "Findings", cell: (it) => count(it.figures.findings), layout: "number" },
                { title: "Fuzzed", cell: (it) => duration(it.figures.seconds), layout: "number" },
                { title: "", cell: (it) => <StartOrPause campaign={it} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
