import type { Edited } from "../../forms/inputs";
import { at, put, type Json } from "../../forms/json";
import { Setting, Settings } from "../../forms/Setting";
import { Card } from "../../ui/layout";
import type { Vocabulary } from "../shared/vocabulary";

/** These have views of their own, or label a preset. */
const ELSEWHERE = ["nodes", "rule", "name", "description", "author"];

export function Sections({
  vocabulary: { schema, defaults },
  value,
  onChange,
}: Omit<Edited, "label"> & { vocabulary: Vocabulary }) {
  const section = (key: string) => {
    const control = schema.control(key);
    const edited = {
      value: at(value, key),
      fallback: at(defaults, key),
      onChange: (next?: Json) => onChange(put(value, [key], next)),
    };
    return (
      <details key={key} open={edited.value !== undefined || edited.fallback !== undefined || undefined}>
        <summary className="caption">
          <strong>{key}</strong> <span className="muted">{control.description}</span>
        </summary>
        {control.type === "record" ? (
          <Settings explained schema={schema} path={[key]} {...edited} />
        ) : (
          <Setting label={key} control={control} {...edited} />
        )}
      </details>
    );
  };
  return (
    <Card title="Settings">
      <div className="divided">
        {schema
          .keys()
          .filter((key) => !ELSEWHERE.includes(key))
          .map(section)}
      </div>
    </Card>
  );
}
