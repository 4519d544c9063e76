import { useState } from "react";
import { visible } from "../ui/format";
import { Choices } from "./Choices";
import { Adder, NumberInput, Remove, type Edited } from "./inputs";
import { asList, asNumber, asObject, asText, at, put } from "./json";
import type { Control, Schema } from "./schema";

type Props = Edited & { control: Control };

/** One row of a form: the key, its control, and a way back to the default. */
export function Setting({ explained, ...props }: Props & { explained?: boolean }) {
  const { label, value, control, onChange } = props;
  return (
    <div className={`setting ${value === undefined ? "" : "set"}`}>
      <span className="mono" title={control.description}>
        {visible(label)}
      </span>
      <div>
        <Input {...props} />
        {explained && <small>{control.description}</small>}
      </div>
      {value !== undefined && <Remove label={`Reset ${label}`} onClick={() => onChange(undefined)} />}
    </div>
  );
}

/** The rows for all keys of the record that the schema has at `path`, such as one kind of node. */
export function Settings({
  schema,
  path,
  value,
  fallback,
  onChange,
  explained,
}: Omit<Edited, "label"> & { schema: Schema; path: string[]; explained?: boolean }) {
  const rank = (key: string) =>
    key === "mutations" ? 2 : Number(schema.control(...path, key).type === "choices") - Number(key === "weight");
  const row = (key: string) => (
    <Setting
      key={key}
      label={key}
      control={schema.control(...path, key)}
      explained={explained}
      value={at(value, key)}
      fallback={at(fallback, key)}
      onChange={(next) => onChange(put(value, [key], next))}
    />
  );
  return (
    <div className="divided">
      {schema
        .keys(...path)
        .toSorted((a, b) => rank(a) - rank(b))
        .map(row)}
    </div>
  );
}

function Input({ control, ...edited }: Props) {
  const { label, value, fallback, onChange } = edited;
  const number = { label, value: asNumber(value), placeholder: asNumber(fallback)?.toString(), onChange };
  switch (control.type) {
    case "weight":
      return <NumberInput {...number} placeholder="1" />;
    case "integer":
      return <NumberInput {...number} step={1} min={control.least} max={control.most} />;
    case "probability":
      return (
        <div className="row">
          <NumberInput {...number} max={1} />
          <input
            type="range"
            aria-label={`${label} as a slider`}
            max={1}
            step={0.01}
            value={asNumber(value ?? fallback) ?? 0}
            onChange={({ target }) => onChange(target.valueAsNumber)}
          />
        </div>
      );
    case "text":
      return (
        <input
          type="text"
          aria-label={label}
          placeholder={asText(fallback)}
          value={asText(value) ?? ""}
          onChange={({ target }) => onChange(target.value || undefined)}
        />
      );
    case "lines":
      return <Lines {...edited} />;
    case "choices":
      return <Choices {...edited} names={control.names} hasCount={control.hasCount} />;
    case "map":
      return <Entries {...edited} control={control.values} />;
    case "record":
      return <span className="muted">Edit this as text.</span>;
  }
}

function Lines({ label, value, onChange }: Edited) {
  const [typed, setTyped] = useState<string>();
  return (
    <textarea
      className="mono"
      aria-label={label}
      placeholder="One on each line"
      value={typed ?? asList(value).map(asText).join("\n")}
      onBlur={() => setTyped(undefined)}
      onChange={({ target }) => {
        const lines = target.value
          .split("\n")
          .map((line) => line.trim())
          .filter(Boolean);
        setTyped(target.value);
        onChange(lines.length > 0 ? lines : undefined);
      }}
    />
  );
}

/** Values under names of the user's choosing. */
function Entries({ label, value, control, onChange }: Props) {
  const isText = control.type === "text";
  const row = (name: string) => {
    const set = (next: Edited["value"]) => onChange(put(value, [name], next));
    return (
      <div key={name} className="choice">
        <span className="grow clipped mono">{visible(name)}</span>
        {isText ? (
          <textarea
            className="mono"
            rows={6}
            aria-label={name}
            value={asText(at(value, name))}
            onChange={({ target }) => set(target.value)}
          />
        ) : (
          <NumberInput label={name} value={asNumber(at(value, name))} onChange={(next) => set(next ?? 0)} />
        )}
        <Remove label={`Remove ${name}`} onClick={() => set(undefined)} />
      </div>
    );
  };
  return (
    <>
      {Object.keys(asObject(value)).map(row)}
      <Adder
        label={`A name in ${label}`}
        onAdd={(name) => onChange(put(value, [name], at(value, name) ?? (isText ? "" : 1)))}
      />
    </>
  );
}
