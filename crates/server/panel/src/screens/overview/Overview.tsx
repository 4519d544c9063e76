import { useState } from "react";
import { useLocation } from "wouter";
import { useEvents } from "../../api/events";
import { queries, useRead } from "../../api/hooks";
import type { Schemas } from "../../api/types";
import { campaignPath } from "../../shell/paths";
import { Act, Ask } from "../../ui/actions";
import { Field, Text } from "../../ui/controls";
import { compact, count, duration, percent, plural, visible } from "../../ui/format";
import { Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Failure, Loaded } from "../../ui/states";
import { ChoiceFields, StartOrPause, type Choices } from "../shared/campaigns";
import { UploadReport } from "../shared/uploads";
import { Statistics } from "./Statistics";

export default function Overview() {
  const status = useRead("get_campaign", {});
  const broken = useEvents("get_campaign", {}, (campaign) =>
    queries.setQueriesData({ queryKey: ["get_campaign", { campaign: campaign.name }] }, campaign),
  );
  return (
    <Loaded query={status}>
      {(campaign) => (
        <Page
          title={campaign.name}
          about={
            <>
              <Badge>{campaign.state}</Badge>
              <span className="muted">
                {[campaign.engine, plural(campaign.jobs, "job"), ...campaign.oracles].join(" · ")}
              </span>
              <span className="grow clipped">{visible(campaign.goal)}</span>
            </>
          }
          actions={<Actions campaign={campaign} />}
        >
          <Failure error={campaign.failure ? new Error(campaign.failure) : broken} />
          <UploadReport />
          <Tiles figures={campaign.figures} />
          <Statistics />
        </Page>
      )}
    </Loaded>
  );
}

function Tiles({ figures }: { figures: Schemas["Figures"] }) {
  const tiles = {
    Edges: count(figures.edges),
    Corpus: count(figures.corpus),
    "Runs a second": count(figures.speed),
    Valid: percent(figures.valid_share),
    Findings: count(figures.findings),
    "Runs in all": compact(figures.executions),
    Fuzzed: duration(figures.seconds),
  };
  return (
    <dl className="tiles">
      {Object.entries(tiles).map(([name, value]) => (
        <div key={name} className="card" role="group" aria-label={name}>
          <dt>{name}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  );
}

function Actions({ campaign }: { campaign: Schemas["CampaignStatus"] }) {
  const [, navigate] = useLocation();
  // Only what was changed is sent, so that it undoes nobody else's change.
  const [edited, setEdited] = useState<Partial<Choices>>({});
  const [name, setName] = useState(`${campaign.name}-copy`);

  return (
    <>
      <Ask title="Settings" verb="Save" operation="change_campaign" request={edited} onDone={() => setEdited({})}>
        <ChoiceFields value={{ ...campaign, ...edited }} onChange={(changed) => setEdited({ ...edited, ...changed })} />
      </Ask>
      <Ask
        title="Clone"
        verb="Clone"
        operation="clone_campaign"
        request={{ name }}
        onDone={() => navigate(campaignPath(name))}
      >
        <Field label="Name" hint="It gets the configuration, targets, goal and samples, and no findings.">
          <Text required value={name} onChange={setName} />
        </Field>
      </Ask>
      {campaign.state !== "archived" && (
        <Act operation="archive_campaign" request={{}} done="Archived. It keeps all that it has.">
          Archive
        </Act>
      )}
      <StartOrPause campaign={campaign} className="primary" />
    </>
  );
}
