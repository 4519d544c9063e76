import { useState } from "react";
import { useAction } from "../../api/hooks";
import { useCan } from "../../api/session";
import type { Request, Result, Schemas } from "../../api/types";
import { NumberInput } from "../../forms/inputs";
import { Ask } from "../../ui/actions";
import { Field, Select, Text } from "../../ui/controls";
import { plural } from "../../ui/format";
import { announce } from "../../ui/Toasts";
import { PRIORITIES } from "./words";

interface Props {
  samples: Request<"adjust_samples">["samples"];
  priority?: Schemas["Priority"];
}

const names = (text: string) => text.split(/[\s,]+/).filter(Boolean);
const report = ({ adjusted }: Result<"adjust_samples">) => announce(`Changed ${plural(adjusted, "sample")}.`);

/** Gives samples a priority, tags or a share of the time. */
export function Adjust({ samples, priority }: Props) {
  const adjust = useAction("adjust_samples");
  const canSteer = useCan()("set_plan");
  const [added, setAdded] = useState("");
  const [removed, setRemoved] = useState("");
  const [share, setShare] = useState<number>();
  if (!adjust.isAllowed) return null;
  return (
    <>
      <Select
        label="Set priority"
        options={PRIORITIES}
        spell={(it) => `Priority: ${it}`}
        value={priority}
        onChange={(next) => adjust.start({ samples, priority: next }, report)}
      />
      <Ask
        title="Tag"
        verb="Save"
        operation="adjust_samples"
        request={{ samples, add_tags: names(added), remove_tags: names(removed) }}
        onDone={report}
      >
        <Field label="Tags to add">
          <Text value={added} onChange={setAdded} />
        </Field>
        <Field label="Tags to remove">
          <Text value={removed} onChange={setRemoved} />
        </Field>
      </Ask>
      {canSteer && (
        <Ask
          title="Reserve time"
          verb="Save"
          operation="adjust_samples"
          request={{ samples, share: (share ?? 0) / 100 }}
          onDone={report}
        >
          <Field label="Percent of all time" hint="It is spent on their variants. 0 ends the reservation.">
            <NumberInput label="Percent of all time" required max={100} value={share} onChange={setShare} />
          </Field>
        </Ask>
      )}
    </>
  );
}
