import { useState } from "react";
import { useAction, useRead } from "../../api/hooks";
import { useCampaign } from "../../api/session";
import type { Schemas } from "../../api/types";
import { Editor } from "../../code/Editor";
import { useDraft } from "../../forms/draft";
import { NumberInput } from "../../forms/inputs";
import { asText } from "../../forms/json";
import { Act } from "../../ui/actions";
import { Checks, Field, Select, Text } from "../../ui/controls";
import { useShortcut, useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Empty, Failure, Loaded } from "../../ui/states";
import { useEngine } from "../shared/campaigns";
import { script } from "../shared/programs";
import { lastUpload, UploadReport } from "../shared/uploads";
import { Outcome } from "./Outcome";

const EXAMPLE = `class Point {
  #x = 1;
  get x() {
    return this.#x;
  }
}
console.log(new Point().x);
`;

interface Start {
  source: string;
  engine?: string;
  flags?: string[];
  oracles?: Schemas["FindingKind"][];
}

/** It starts from the sample or the finding that the URL names. */
export default function Playground() {
  const view = useView();
  const [sampleId, findingId] = [view.get("sample"), view.get("finding")];
  const sample = useRead("get_sample", sampleId ? { id: sampleId } : undefined);
  const finding = useRead("get_finding", findingId ? { id: findingId } : undefined);
  if (sampleId)
    return (
      <Loaded query={sample}>
        {(it) => <Bench key={it.id} name={it.id} start={{ source: script(it), flags: it.flags }} />}
      </Loaded>
    );
  if (!findingId) return <Bench name="scratch" start={{ source: EXAMPLE }} />;
  return (
    <Loaded query={finding}>
      {(it) => (
        <Bench
          key={it.id}
          name={it.id}
          start={{ source: it.reproducer, engine: it.engine, flags: it.flags, oracles: [it.kind] }}
        />
      )}
    </Loaded>
  );
}

function Bench({ name, start }: { name: string; start: Start }) {
  const campaign = useCampaign();
  const draft = useDraft(`playground ${name}`, { version: name, value: start.source });
  const source = asText(draft.value) ?? "";
  const own = useRead("get_campaign", {}).data?.engine;
  const [chosen, setEngine] = useState(start.engine);
  const [flags, setFlags] = useState(start.flags ?? []);
  const [oracles, setOracles] = useState(start.oracles ?? []);
  const [limit, setLimit] = useState<number>();
  const [within, setWithin] = useState("");
  const engine = chosen ?? own;
  const offered = useEngine(engine);
  const common = { source, engine, oracles: offered.oracles.filter((it) => oracles.includes(it)) };

  const run = useAction("run_program", { showsError: true });
  const request = {
    ...common,
    flags: offered.flags.filter((it) => flags.includes(it)),
    timeout_ms: limit,
    coverage: true,
    within: within || undefined,
  };
  const go = () => run.isPending || run.start(request);
  useShortcut("Mod+Enter", go);

  return (
    <Page
      title="Playground"
      actions={
        <>
          <button disabled={!draft.isChanged} onClick={draft.discard}>
            Reset
          </button>
          <Act
            operation="reduce_program"
            request={common}
            disabled={!run.data?.findings.length}
            onDone={(it) => draft.set(it.source)}
            done="Reduced."
          >
            Reduce
          </Act>
          <Act
            operation="upload_samples"
            request={{ files: [{ name: "playground.js", text: source }] }}
            onDone={(result) => lastUpload.set({ campaign, result })}
          >
            Add to the corpus
          </Act>
          <button className="primary" title="Ctrl Enter" aria-busy={run.isPending} onClick={go}>
            Run
          </button>
        </>
      }
    >
      <UploadReport />
      <div className="panes">
        <div className="stack">
          <Card title="Program">
            <Editor label="Program" text={source} onChange={draft.set} />
          </Card>
          <Card title="Options" className="brief">
            <div className="stack padded">
              <div className="row">
                <Field label="Engine">
                  <Select label="Engine" options={offered.names} value={engine} onChange={setEngine} />
                </Field>
                <Field label="Timeout in ms">
                  <NumberInput label="Timeout in ms" placeholder="5000" step={1} value={limit} onChange={setLimit} />
                </Field>
                <Field label="List the blocks within">
                  <Text className="mono" placeholder="function:GLOB" value={within} onChange={setWithin} />
                </Field>
              </div>
              <Checks legend="Oracles" options={offered.oracles} value={oracles} onChange={setOracles} />
              <Checks legend="Flags" options={offered.flags} value={flags} onChange={setFlags} />
            </div>
          </Card>
        </div>
        <div className="stack">
          {run.data ? (
            <Outcome ran={run.data} />
          ) : (
            <Card title="Output">
              <Failure error={run.error} />
              <Empty title={run.isPending ? "Running…" : "Run it to see its output and coverage"}>
                It runs confined, outside the campaign.
              </Empty>
            </Card>
          )}
        </div>
      </div>
    </Page>
  );
}
