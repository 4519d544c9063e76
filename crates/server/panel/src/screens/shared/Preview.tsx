import { useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import type { Request } from "../../api/types";
import { count } from "../../ui/format";
import { useSettled, useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Loaded } from "../../ui/states";
import { Programs } from "./programs";

const PROGRAMS = 8;
const COMMONEST = 4;

interface Props {
  request: Request<"preview_programs">;
  /** A kind of node to count. */
  kind?: string;
}

/** The seed stays the same, so that whatever changes in it comes from the edit. */
export function Preview({ request, kind }: Props) {
  const view = useView();
  const isAllowed = useCan()("preview_programs");
  const seed = Number(view.get("seed")) || 1;
  const settled = useSettled(request);
  const preview = useRead("preview_programs", isAllowed ? { ...settled, seed, count: PROGRAMS } : undefined, {
    steady: true,
  });
  if (!isAllowed) return null;

  const mix = new Map(preview.data?.node_mix);
  const kinds = new Set([...(kind ? [kind] : []), ...[...mix.keys()].slice(0, COMMONEST)]);
  const more = <button onClick={() => view.set({ seed: String(seed + 1) })}>Others</button>;
  return (
    <Card title={request.sample ? "Variants" : "Preview"} actions={more}>
      <Loaded query={preview}>
        {({ programs }) => (
          <div className={preview.isPlaceholderData ? "stale" : undefined} aria-busy={preview.isPlaceholderData}>
            {!request.sample && (
              <ul className="row padded" aria-label="Nodes in the preview">
                {[...kinds].map((name) => (
                  <li key={name} className={`badge ${name === kind ? "good" : "muted"}`}>
                    {name} {count(mix.get(name) ?? 0)}
                  </li>
                ))}
              </ul>
            )}
            <Programs programs={programs} />
          </div>
        )}
      </Loaded>
    </Card>
  );
}
