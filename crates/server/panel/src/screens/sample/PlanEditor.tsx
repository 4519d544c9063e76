import { useMemo } from "react";
import { useRead } from "../../api/hooks";
import { useCampaign } from "../../api/session";
import type { Result } from "../../api/types";
import { Output } from "../../code/Output";
import { Conflict, useDraft } from "../../forms/draft";
import { asList, asObject, asText, at, isEqual, put, type Json } from "../../forms/json";
import TomlEditor from "../../forms/TomlEditor";
import { plural } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Preview } from "../shared/Preview";
import { Submit } from "../shared/Submit";
import { Linked } from "./Linked";
import type { TreeNode } from "./outline";
import { Rule } from "./Rule";

interface Props {
  id: string;
  outline: Result<"get_outline">;
}

export function PlanEditor(props: Props) {
  const plan = useRead("get_plan", { id: props.id }, { every: 5 });
  return <Loaded query={plan}>{(stored) => <Editing stored={stored} {...props} />}</Loaded>;
}

function Editing({ id, outline, stored }: Props & { stored: Result<"get_plan"> }) {
  const view = useView();
  const draft = useDraft(`plan of ${id} in ${useCampaign()}`, {
    version: stored.version,
    value: stored.is_default ? undefined : asObject(stored.plan),
  });
  const plan = JSON.stringify(draft.value ?? {});
  const rules = asList(at(draft.value, "rule"));
  const ruled = useMemo(() => ruledPlaces(draft.value, stored), [draft.value, stored]);

  const isText = view.get("as") === "text";
  const editor = (node: TreeNode | undefined) => {
    if (isText) return <TomlEditor label="Plan" value={draft.value} onChange={draft.set} />;
    if (!node) return <Rules rules={rules} />;
    const own = rules.find((rule) => at(rule, "at") === node.path);
    const change = (next: Json | undefined) => {
      const settings = put(next, ["at"], undefined);
      const replacement = settings ? [{ at: node.path, ...asObject(settings) }] : [];
      const all = own ? rules.flatMap((rule) => (rule === own ? replacement : [rule])) : [...rules, ...replacement];
      draft.set(all.length > 0 ? { rule: all } : undefined);
    };
    return <Rule key={node.path} kind={node.type} value={own} onChange={change} />;
  };

  return (
    <>
      <div className="row">
        <span className="grow muted">
          {rules.length > 0
            ? `${plural(rules.length, "rule")}, which its descendants inherit.`
            : "No rules: the configuration decides."}
        </span>
        <button disabled={!view.get("node") && !isText} onClick={() => view.set({ node: undefined, as: undefined })}>
          All rules
        </button>
        <button aria-pressed={isText} onClick={() => view.set({ as: isText ? undefined : "text" })}>
          As text
        </button>
        <button disabled={rules.length === 0} onClick={() => draft.set(undefined)}>
          Clear
        </button>
        <Submit
          draft={draft}
          verb="Save plan"
          operation="set_plan"
          request={{ id, plan, version: String(draft.base.version) }}
          reader="get_plan"
          done="The plan is saved."
          proposal={{ plan: { sample: id, plan } }}
        />
      </div>
      <Conflict draft={draft} what="the plan">
        <Output text={stored.is_default ? "No rules." : stored.toml} />
      </Conflict>
      <Linked outline={outline} ruled={ruled}>
        {(node) => (
          <div className="stack wide">
            <Card title={isText ? "TOML" : (node?.type ?? "Rules")} className={isText ? undefined : "brief"}>
              {editor(node)}
            </Card>
            <Preview request={{ sample: { stored: id }, plan }} />
          </div>
        )}
      </Linked>
    </>
  );
}

/** A rule with a selector belongs to no one node, and so is edited as text. */
function Rules({ rules }: { rules: Json[] }) {
  const view = useView();
  const pathOf = (rule: Json) => asText(at(rule, "at"));
  const says = (rule: Json) =>
    Object.keys(asObject(rule))
      .filter((key) => key !== "at" && key !== "match")
      .join(", ");
  return (
    <Table
      rows={rules}
      onOpen={(rule) => view.set(pathOf(rule) ? { node: pathOf(rule) } : { as: "text" })}
      empty={<Empty title="Click a node">Lock it, or say how often and in what ways it is mutated.</Empty>}
      columns={[
        { title: "Place", cell: (rule) => pathOf(rule) ?? asText(at(rule, "match")), layout: "fill" },
        { title: "Sets", cell: says },
      ]}
    />
  );
}

/** Only the server knows what a selector matches, so such a rule shows once it is saved. */
function ruledPlaces(plan: Json | undefined, stored: Result<"get_plan">) {
  const saved = asList(at(stored.plan, "rule"));
  const entries = asList(at(plan, "rule")).flatMap((rule) => {
    const path = asText(at(rule, "at"));
    const matched = stored.places[saved.findIndex((it) => isEqual(at(it, "match"), at(rule, "match")))] ?? [];
    return (path ? [path] : matched.map((place) => place.path)).map(
      (it) => [it, at(rule, "lock") ? "locked" : "plan"] as const,
    );
  });
  return new Map(entries);
}
