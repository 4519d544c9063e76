import type { Schemas } from "../../api/types";
import { Diff } from "../../code/Diff";

/** The settings in which two configurations differ. */
export function Changes({ changes }: { changes: Schemas["ConfigChange"][] }) {
  const lines = (sign: string, key: string, value: string | null | undefined) =>
    value ? `${key} = ${value}`.split("\n").map((line) => sign + line) : [];
  return (
    <Diff
      settings
      diff={changes
        .flatMap(({ key, before, after }) => [...lines("-", key, before), ...lines("+", key, after)])
        .join("\n")}
    />
  );
}
