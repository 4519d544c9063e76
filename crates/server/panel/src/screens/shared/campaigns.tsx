import { useRead } from "../../api/hooks";
import type { Schemas } from "../../api/types";
import { NumberInput } from "../../forms/inputs";
import { Act } from "../../ui/actions";
import { Checks, Field, Select } from "../../ui/controls";

export type Choices = Pick<Schemas["CampaignStatus"], "engine" | "jobs" | "oracles">;

export function useEngine(name: string | undefined) {
  const engines = useRead("list_engines", {}).data ?? [];
  const { flags = [], oracles = [] } = engines.find((engine) => engine.name === name) ?? {};
  return {
    names: engines.map((engine) => engine.name),
    flags,
    oracles: oracles.filter((oracle) => oracle !== "crash"),
  };
}

/** How a campaign is run. */
export function ChoiceFields({ value, onChange }: { value: Choices; onChange: (changed: Partial<Choices>) => void }) {
  const { names, oracles } = useEngine(value.engine);
  return (
    <>
      <div className="row">
        <Field label="Engine">
          <Select
            label="Engine"
            options={names}
            value={value.engine}
            onChange={(engine) => onChange({ engine, oracles: [] })}
          />
        </Field>
        <Field label="Jobs">
          <NumberInput
            label="Jobs"
            required
            min={1}
            step={1}
            value={value.jobs}
            onChange={(jobs = 1) => onChange({ jobs })}
          />
        </Field>
      </div>
      <Checks
        legend="Oracles beside crashes"
        options={oracles}
        value={value.oracles}
        onChange={(next) => onChange({ oracles: next })}
      />
    </>
  );
}

/** The one button that the campaign's state calls for. */
export function StartOrPause({
  campaign: { name, state },
  className,
}: {
  campaign: Schemas["CampaignStatus"];
  className?: string;
}) {
  const props = { className, request: { campaign: name } };
  if (state === "external") return null;
  if (state === "archived")
    return (
      <Act operation="restore_campaign" {...props}>
        Restore
      </Act>
    );
  if (state === "running" || state === "starting")
    return (
      <Act operation="pause_campaign" {...props}>
        Pause
      </Act>
    );
  return (
    <Act operation="start_campaign" {...props}>
      {state === "new" ? "Start" : "Resume"}
    </Act>
  );
}
