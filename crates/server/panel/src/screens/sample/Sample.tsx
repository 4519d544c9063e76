import { Link, useParams } from "wouter";
import { useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import { usePath } from "../../shell/paths";
import { download } from "../../ui/files";
import { shortId, visible } from "../../ui/format";
import { Page, Tabs } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Loaded } from "../../ui/states";
import { Adjust } from "../shared/Adjust";
import { SampleLink, script } from "../shared/programs";
import { Related } from "../shared/Related";
import { Details } from "./Details";
import { Lineage } from "./Lineage";
import { Linked } from "./Linked";
import { PlanEditor } from "./PlanEditor";

export default function Sample() {
  const { id = "" } = useParams();
  const [path, can] = [usePath(), useCan()];
  const detail = useRead("get_sample", { id });
  const outline = useRead("get_outline", { id }, { once: true });
  return (
    <Loaded query={detail}>
      {(sample) => (
        <Page
          title={`Sample ${shortId(sample.id)}`}
          about={
            <>
              <Badge>{sample.origin}</Badge>
              {sample.outcome && <Badge>{sample.outcome}</Badge>}
              {sample.has_plan && <Badge>plan</Badge>}
              <span className="muted clipped">{visible(sample.imported_from ?? "")}</span>
            </>
          }
          actions={
            <>
              <Adjust samples={{ ids: [sample.id] }} priority={sample.priority} />
              <button onClick={() => download(`${sample.id}.js`, script(sample))}>Download</button>
              {can("run_program") && (
                <Link className="button" href={path("/playground", { sample: sample.id })}>
                  Open in playground
                </Link>
              )}
              <Link className="button" href={path("/observer", { parent: sample.id })}>
                Watch variants
              </Link>
            </>
          }
        >
          {sample.superseded_by && (
            <p className="notice caution">
              Its smaller form, <SampleLink id={sample.superseded_by} />, stands in for it in the corpus.
            </p>
          )}
          <Tabs
            views={{
              code: (
                <Loaded query={outline}>
                  {(it) => <Linked outline={it}>{(node) => <Details sample={sample} node={node} />}</Linked>}
                </Loaded>
              ),
              plan: <Loaded query={outline}>{(it) => <PlanEditor id={sample.id} outline={it} />}</Loaded>,
              lineage: <Lineage id={sample.id} />,
              related: <Related to={{ sample: sample.id }} />,
            }}
          />
        </Page>
      )}
    </Loaded>
  );
}
