import { useState, type ReactNode } from "react";
import type { Schemas } from "../../api/types";
import { NumberInput, type Edited } from "../../forms/inputs";
import { asNumber, asObject, at, put, type Json } from "../../forms/json";
import { Check, Search } from "../../ui/controls";
import { useView } from "../../ui/hooks";
import { Empty } from "../../ui/states";
import { Table } from "../../ui/Table";
import type { Vocabulary } from "../shared/vocabulary";

interface Props extends Omit<Edited, "label"> {
  vocabulary: Vocabulary;
  switchedOff: Schemas["SwitchedOff"][];
  scope: ReactNode;
}

export function NodeList({ vocabulary: { schema, kinds }, switchedOff, scope, value, onChange }: Props) {
  const view = useView();
  const [selected, select] = useState<string[]>([]);
  const find = view.get("find")?.trim().toLowerCase() ?? "";
  const onlyChanged = view.get("only") === "changed";
  const all = [...new Set([...kinds, ...schema.keys("nodes"), ...Object.keys(asObject(value))])];
  const matches = (name: string) =>
    name.toLowerCase().includes(find) || schema.keys("nodes", name).some((key) => key.toLowerCase() === find);
  const names = all.filter((name) => matches(name) && (!onlyChanged || at(value, name)));
  // A bulk edit never reaches what the filter hides.
  const chosen = names.filter((name) => selected.includes(name));

  const weightOf = (name: string) => asNumber(at(value, name, "weight"));
  const editAll = (edit: (nodes: Json | undefined, name: string) => Json | undefined) =>
    onChange(chosen.reduce(edit, value));
  const scale = (factor: number) =>
    editAll((nodes, name) => put(nodes, [name, "weight"], (weightOf(name) ?? 1) * factor));
  const weights = new Set(chosen.map(weightOf));

  const label = (name: string) => {
    const isOff = switchedOff.some((it) => it.name === name);
    return (
      <span title={name} className={at(value, name) ? "good" : isOff ? "muted" : undefined}>
        {name} {!kinds.includes(name) && <span className="badge muted">group</span>}
      </span>
    );
  };
  return (
    <section className="card narrow" aria-label="Nodes">
      <header className="row">{scope}</header>
      <header className="row">
        <Search label="Find a node or field" {...view.filter("find")} />
        <Check
          label="Changed"
          checked={onlyChanged}
          onChange={(only) => view.set({ only: only ? "changed" : undefined })}
        />
      </header>
      {chosen.length > 0 && (
        <header className="row" role="group" aria-label="Bulk edit">
          <span className="grow">Weight of {chosen.length} selected</span>
          <NumberInput
            label="Weight of the selected"
            value={weights.size === 1 ? [...weights][0] : undefined}
            onChange={(weight) => editAll((nodes, name) => put(nodes, [name, "weight"], weight))}
          />
          <button onClick={() => scale(2)}>Double</button>
          <button onClick={() => scale(0.5)}>Halve</button>
          <button onClick={() => scale(0)}>Never</button>
          <button onClick={() => editAll((nodes, name) => put(nodes, [name], undefined))}>Reset</button>
        </header>
      )}
      <div>
        <Table
          rows={names}
          id={(name) => name}
          current={view.get("node")}
          selection={[selected, select]}
          onOpen={(node) => view.set({ node })}
          empty={<Empty title="No node matches" />}
          columns={[
            { title: "Node", cell: label, layout: "fill" },
            { title: "Weight", cell: weightOf, layout: "number" },
          ]}
        />
      </div>
    </section>
  );
}
