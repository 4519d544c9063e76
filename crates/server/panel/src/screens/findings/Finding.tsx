import { Link, useParams } from "wouter";
import { useAction, useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import type { Result } from "../../api/types";
import { Code } from "../../code/Code";
import { Output } from "../../code/Output";
import { usePath } from "../../shell/paths";
import { Act } from "../../ui/actions";
import { Select } from "../../ui/controls";
import { download } from "../../ui/files";
import { plural, shortId, visible } from "../../ui/format";
import { Card, Facts, Page, Tabs } from "../../ui/layout";
import { Badge, Copy } from "../../ui/marks";
import { Loaded } from "../../ui/states";
import { Evidence } from "../shared/Evidence";
import { FindingLink, SampleLink } from "../shared/programs";
import { Related } from "../shared/Related";
import { FINDING_STATUSES } from "../shared/words";
import { Triage } from "./Triage";

export type Shown = Result<"get_finding">;

const EVIDENCE = { crash: "The engine's output", bytecode: "Bytecode diff", jit: "How the two runs differ" };

export default function Finding() {
  const { id = "" } = useParams();
  const [path, can] = [usePath(), useCan()];
  const query = useRead("get_finding", { id }, { every: 5 });
  const setStatus = useAction("set_finding_status");
  return (
    <Loaded query={query}>
      {(finding) => (
        <Page
          title={finding.signature}
          about={<Badge>{finding.kind}</Badge>}
          actions={
            <>
              {can("run_program") && (
                <Link className="button" href={path("/playground", { finding: finding.id })}>
                  Open in playground
                </Link>
              )}
              <Act operation="reduce_finding" request={{ id }} done="Reproduced and reduced.">
                Reduce now
              </Act>
              <Select
                label="Status"
                options={FINDING_STATUSES}
                value={finding.status}
                disabled={!setStatus.isAllowed}
                onChange={(status) => setStatus.start({ id, status, previous: finding.status })}
              />
            </>
          }
        >
          <Tabs
            views={{
              evidence: <Summary finding={finding} />,
              report: <Report id={finding.id} />,
              triage: <Triage finding={finding} />,
              original: (
                <Card title="The program that first showed it" actions={<Copy text={finding.original} />}>
                  <Code source={finding.original} />
                </Card>
              ),
              related: <Related to={{ finding: finding.id }} />,
            }}
          />
        </Page>
      )}
    </Loaded>
  );
}

function Summary({ finding }: { finding: Shown }) {
  const { attempts, earlier, reproducer } = finding;
  const attempt = ({ shown, outcome }: Shown["attempts"][number], index: number) => (
    <li key={index}>
      <span className={shown ? "good" : "bad"}>{shown ? "shown" : "not shown"}</span>{" "}
      <span className="muted prose">{visible(outcome)}</span>
    </li>
  );
  return (
    <div className="panes">
      <div className="stack">
        <Card
          title={finding.triaged ? "Reduced sample" : "Sample, not reduced yet"}
          actions={<Copy text={reproducer} />}
        >
          {earlier.map((source, index) => (
            <details key={index}>
              <summary className="caption">Script {index + 1}, which must run before it in the same process</summary>
              <Code source={source} />
            </details>
          ))}
          <Code source={reproducer} />
        </Card>
        <Card title="Facts" className="brief">
          <Facts
            facts={{
              Id: <code>{finding.id}</code>,
              Seen: plural(finding.count, "time") + (finding.known ? ", in an imported sample as it is" : ""),
              Engine: finding.engine,
              Flags: finding.flags.join(" "),
              Sample: finding.sample && <SampleLink id={finding.sample} />,
              "Listed under": finding.parent && <FindingLink id={finding.parent} />,
              "Reproduction attempts": attempts.length > 0 ? <ol>{attempts.map(attempt)}</ol> : "None yet",
            }}
          />
        </Card>
      </div>
      <Card title={EVIDENCE[finding.kind]} className="wide">
        <Evidence finding={finding} />
      </Card>
    </div>
  );
}

function Report({ id }: { id: string }) {
  const report = useRead("get_finding_report", { id });
  const actions = report.data && (
    <>
      <Copy text={report.data.markdown} />
      {[{ name: `${shortId(id)}.md`, text: report.data.markdown }, ...report.data.files].map(({ name, text }) => (
        <button key={name} title="Download" onClick={() => download(name, text)}>
          {name}
        </button>
      ))}
    </>
  );
  return (
    <Card title="Markdown for a bug tracker" actions={actions}>
      <Loaded query={report}>{({ markdown }) => <Output text={markdown} />}</Loaded>
    </Card>
  );
}
