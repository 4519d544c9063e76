import type { Schemas } from "../../api/types";
import { Remove, type Edited } from "../../forms/inputs";
import { asList, asText, at, put, type Json } from "../../forms/json";
import { Setting, Settings } from "../../forms/Setting";
import { Text } from "../../ui/controls";
import { visible } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Empty } from "../../ui/states";
import { Table } from "../../ui/Table";
import type { Vocabulary } from "../shared/vocabulary";
import { NodeList } from "./NodeList";

interface Props extends Omit<Edited, "label"> {
  vocabulary: Vocabulary;
  switchedOff: Schemas["SwitchedOff"][];
}

/** The settings of nodes: those that hold everywhere, or those of the rule that the URL names. */
export function Nodes({ vocabulary, switchedOff, value, onChange }: Props) {
  const view = useView();
  const rules = asList(at(value, "rule"));
  const index = Number(view.get("rule"));
  const rule = rules[index];
  const setRules = (next: Json[]) => onChange(put(value, ["rule"], next.length > 0 ? next : undefined));
  const setScope = (scope: Json | undefined) => (rule ? setRules(rules.with(index, scope ?? {})) : onChange(scope));
  const nodes = at(rule ?? value, "nodes");
  const setNodes = (next: Json | undefined) => setScope(put(rule ?? value, ["nodes"], next));

  const chooseScope = (choice: string) => {
    if (choice === String(rules.length)) setRules([...rules, { match: "Function" }]);
    view.set({ rule: choice });
  };
  const scope = (
    <>
      <select
        className="grow"
        aria-label="Where the settings hold"
        value={rule ? index : ""}
        onChange={({ target }) => chooseScope(target.value)}
      >
        <option value="">Everywhere</option>
        {rules.map((it, position) => (
          <option key={position} value={position}>
            Within {asText(at(it, "match"))}
          </option>
        ))}
        <option value={rules.length}>Within a new selector…</option>
      </select>
      {rule && <Remove label="Remove the rule" onClick={() => setRules(rules.toSpliced(index, 1))} />}
      {rule && (
        <Text
          className="mono whole"
          aria-label="Selector"
          value={asText(at(rule, "match"))}
          onChange={(match) => setScope(put(rule, ["match"], match))}
        />
      )}
    </>
  );

  const name = view.get("node");
  return (
    <>
      <NodeList vocabulary={vocabulary} switchedOff={switchedOff} scope={scope} value={nodes} onChange={setNodes} />
      {name ? (
        <NodeForm
          key={name}
          name={name}
          vocabulary={vocabulary}
          switchedOff={switchedOff}
          value={at(nodes, name)}
          onChange={(next) => setNodes(put(nodes, [name], next))}
        />
      ) : (
        <Card title="Switched off">
          <Empty title="Choose a node">
            Its weight, fields and properties say what is generated. The preview follows each edit.
          </Empty>
          <Table
            rows={switchedOff}
            columns={[
              { title: "Not generated", cell: (it) => it.name },
              { title: "Why", cell: (it) => it.reason, layout: "wrap" },
            ]}
          />
        </Card>
      )}
    </>
  );
}

function NodeForm({
  name,
  vocabulary: { schema, defaults, kinds },
  switchedOff,
  value,
  onChange,
}: Props & { name: string }) {
  const reason = switchedOff.find((it) => it.name === name)?.reason;
  const group =
    !kinds.includes(name) &&
    (schema.control("nodes", name).description ?? "A pattern's other settings are edited as text.");
  const reset = (
    <button disabled={value === undefined} onClick={() => onChange(undefined)}>
      Reset
    </button>
  );
  return (
    <Card title={name} actions={reset}>
      {reason && <p className="notice caution">Switched off: {visible(reason)}</p>}
      {group && <p className="muted padded">{group}</p>}
      {name.includes("*") ? (
        <Setting
          label="weight"
          control={{ type: "weight" }}
          value={at(value, "weight")}
          onChange={(next) => onChange(put(value, ["weight"], next))}
        />
      ) : (
        <Settings
          schema={schema}
          path={["nodes", name]}
          value={value}
          fallback={at(defaults, "nodes", name)}
          onChange={onChange}
        />
      )}
    </Card>
  );
}
