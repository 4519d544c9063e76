import { useState } from "react";
import { useRead } from "../../api/hooks";
import type { Result, Schemas } from "../../api/types";
import { NumberInput } from "../../forms/inputs";
import { Ask } from "../../ui/actions";
import { Field, Select, Text } from "../../ui/controls";
import { useConfigDraft } from "../shared/configDraft";

const IN_FORCE = "The configuration in force";

export function NewExperiment({ onStarted }: { onStarted: (experiment: Result<"start_experiment">) => void }) {
  const inForce = useRead("get_config", {}).data;
  const presets = useRead("list_presets", { limit: 1000 }).data?.items ?? [];
  const revisions = useRead("list_revisions", { limit: 20 }).data?.items ?? [];
  const { draft, source } = useConfigDraft(inForce);
  const edits = new Map<string, Schemas["ConfigEdit"]>();
  if (draft.isChanged) edits.set("My edits that are not applied yet", { apply: source });
  for (const { name } of presets) edits.set(`With the preset ${name}`, { preset: name });
  for (const { revision } of revisions) edits.set(`Revision ${revision - 1}`, { restore: revision - 1 });

  const names = [...edits.keys()];
  const [question, setQuestion] = useState("");
  const [baseline, setBaseline] = useState(IN_FORCE);
  const [chosen, setCandidate] = useState<string>();
  const [seconds, setSeconds] = useState<number | undefined>(300);
  const [jobs, setJobs] = useState<number | undefined>(1);
  const name = chosen ?? names[0];
  const candidate = edits.get(name ?? "");
  if (!candidate) return null;
  return (
    <Ask
      primary
      title="New experiment"
      verb="Start"
      operation="start_experiment"
      request={{ question, baseline: edits.get(baseline), candidate, seconds: seconds ?? 0, jobs }}
      onDone={onStarted}
    >
      <Field label="Question">
        <Text placeholder="What it is to find out" value={question} onChange={setQuestion} />
      </Field>
      <Field label="Baseline">
        <Select label="Baseline" options={[IN_FORCE, ...names]} value={baseline} onChange={setBaseline} />
      </Field>
      <Field label="Candidate" hint="Edits that you make under Configuration appear here before you apply them.">
        <Select label="Candidate" options={names} value={name} onChange={setCandidate} />
      </Field>
      <div className="row">
        <Field label="Seconds">
          <NumberInput label="Seconds" required min={1} step={1} value={seconds} onChange={setSeconds} />
        </Field>
        <Field label="Jobs of each arm">
          <NumberInput label="Jobs of each arm" required min={1} step={1} value={jobs} onChange={setJobs} />
        </Field>
      </div>
    </Ask>
  );
}
