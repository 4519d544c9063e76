import type { Edited } from "../../forms/inputs";
import { at, put } from "../../forms/json";
import { Setting, Settings } from "../../forms/Setting";
import { Loaded } from "../../ui/states";
import { useVocabulary } from "../shared/vocabulary";

const LOCKS = [
  { lock: undefined, label: "Unlocked", title: "Anything here may change" },
  { lock: "node", label: "Lock node", title: "Its kind and properties stay, and its children may change" },
  { lock: "subtree", label: "Lock subtree", title: "Nothing in it changes" },
];

/** What a plan says about one node. */
export function Rule({ kind, value, onChange }: Omit<Edited, "label"> & { kind: string }) {
  const vocabulary = useVocabulary();
  const edited = (...path: string[]): Omit<Edited, "label"> => ({
    value: at(value, ...path),
    onChange: (next) => onChange(put(value, path, next)),
  });
  const current = edited("lock");
  return (
    <div className="divided">
      <div className="row padded" role="group" aria-label="Lock">
        {LOCKS.map(({ lock, label, title }) => (
          <button
            key={label}
            title={title}
            aria-pressed={current.value === lock}
            onClick={() => current.onChange(lock)}
          >
            {label}
          </button>
        ))}
      </div>
      {current.value !== "subtree" && (
        <Loaded query={vocabulary}>
          {({ schema, defaults }) => (
            <>
              <Setting
                explained
                label="weight"
                control={{ type: "weight", description: "A factor on how often this place is picked." }}
                {...edited("weight")}
              />
              <Setting
                label="mutators"
                control={{ type: "choices", names: schema.keys("mutators"), hasCount: false }}
                {...edited("mutators")}
              />
              <details>
                <summary className="caption">Settings for {kind} here</summary>
                <Settings
                  schema={schema}
                  path={["nodes", kind]}
                  fallback={at(defaults, "nodes", kind)}
                  {...edited("nodes", kind)}
                />
              </details>
            </>
          )}
        </Loaded>
      )}
    </div>
  );
}
