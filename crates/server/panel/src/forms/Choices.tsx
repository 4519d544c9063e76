import { useState } from "react";
import { percent, share, visible } from "../ui/format";
import { Meter } from "../ui/marks";
import { Adder, NumberInput, Remove, type Edited } from "./inputs";
import { asList, asNumber, isObject, type Json } from "./json";

const SUMMARISED = 3;

type Weights = [name: string, weight: number][];

/** A table may be written as one name, as a list of names, or with weights. */
function read(value: Json | undefined, hasCount: boolean): { weights: Weights; count?: Json } {
  if (value === undefined) return { weights: [] };
  if (!isObject(value)) {
    const names = Array.isArray(value) ? value : [value];
    return { weights: names.map((name) => [typeof name === "string" ? name : JSON.stringify(name), 1]) };
  }
  const entries = Object.entries(value).filter(([name]) => !hasCount || name !== "count");
  return { weights: entries.map(([name, it]) => [name, asNumber(it) ?? 0]), count: hasCount ? value.count : undefined };
}

const range = (count: Json | undefined) => (Array.isArray(count) ? count : [count, count]).map(asNumber);

/** A weighted choice. The first edit copies the defaults, as a table replaces them whole. */
export function Choices({
  label,
  value,
  fallback,
  onChange,
  names,
  hasCount,
}: Edited & { names: string[]; hasCount: boolean }) {
  const [isOpen, setOpen] = useState(false);
  const own = read(value, hasCount);
  const usual = read(fallback, hasCount);
  const weights = own.weights.length > 0 ? own.weights : usual.weights;
  const total = weights.reduce((sum, [, weight]) => sum + weight, 0);
  const [least, most] = range(own.count ?? usual.count);

  const write = (table: Weights, count = own.count) => {
    const entries: [string, Json][] = count === undefined ? table : [...table, ["count", count]];
    onChange(entries.length > 0 ? Object.fromEntries(entries) : undefined);
  };
  const without = (name: string) => weights.filter(([other]) => other !== name);
  const setCount = (ends: (number | undefined)[]) => write(own.weights, asList(ends.map((end) => end ?? 0)));

  const top = weights.toSorted((a, b) => b[1] - a[1]).slice(0, SUMMARISED);
  const summary = top.map(([name, weight]) => `${visible(name)} ${percent(share(weight, total))}`).join(", ");
  // By the default weights, so that no row moves while it is edited.
  const usualWeights = new Map(usual.weights);
  const byDefault = ([a]: Weights[number], [b]: Weights[number]) =>
    (usualWeights.get(b) ?? 0) - (usualWeights.get(a) ?? 0);
  const row = ([name, weight]: Weights[number]) => (
    <div key={name} className="choice">
      <span className="grow clipped mono" title={name}>
        {visible(name)}
      </span>
      <Meter share={share(weight, total)} />
      <NumberInput
        label={`${label} ${name}`}
        value={weight}
        onChange={(next) => write(weights.map((it) => (it[0] === name ? [name, next ?? 0] : it)))}
      />
      <button className="quiet" aria-label={`Only ${name}`} onClick={() => write([[name, 1]])}>
        only
      </button>
      <Remove label={`Remove ${name}`} onClick={() => write(without(name))} />
    </div>
  );

  return (
    <>
      {hasCount && (
        <div className="choice muted">
          <NumberInput
            label={`${label} least count`}
            step={1}
            value={least}
            onChange={(next) => setCount([next, most ?? next])}
          />
          to
          <NumberInput
            label={`${label} most count`}
            step={1}
            value={most}
            onChange={(next) => setCount([least, next])}
          />
          entries
        </div>
      )}
      <details onToggle={({ currentTarget }) => setOpen(currentTarget.open)}>
        <summary className="clipped" aria-label={`Choices for ${label}`}>
          {summary || "As the generator sees fit"}
          {weights.length > SUMMARISED && ", …"}
        </summary>
        {isOpen && weights.toSorted(byDefault).map(row)}
        {isOpen && (
          <Adder
            label={`A choice for ${label}`}
            suggestions={names.filter((name) => weights.every(([other]) => other !== name))}
            onAdd={(name) => write([...without(name), [name, 1]])}
          />
        )}
      </details>
    </>
  );
}
