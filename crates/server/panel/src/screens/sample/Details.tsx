import { Link } from "wouter";
import type { Result } from "../../api/types";
import { Code } from "../../code/Code";
import { usePath } from "../../shell/paths";
import { Act } from "../../ui/actions";
import { count, percent, plural } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card, Facts } from "../../ui/layout";
import { Mutations, SampleLink } from "../shared/programs";
import type { TreeNode } from "./outline";

export function Details({ sample, node }: { sample: Result<"get_sample">; node: TreeNode | undefined }) {
  const [path, view] = [usePath(), useView()];
  const tag = (name: string) => (
    <span key={name}>
      <Link href={path("/corpus", { tag: name })}>{name}</Link>
      <Act
        className="quiet"
        aria-label={`Remove the tag ${name}`}
        operation="adjust_samples"
        request={{ samples: { ids: [sample.id] }, remove_tags: [name] }}
      >
        ×
      </Act>
    </span>
  );
  return (
    <Card title="Details" className="narrow">
      <Facts
        facts={{
          Id: <code>{sample.id}</code>,
          Size: plural(sample.size, "byte"),
          "New edges": typeof sample.edges === "number" && count(sample.edges),
          Priority: sample.priority,
          "Share of time": sample.share > 0 && percent(sample.share),
          Tags: sample.tags.length > 0 && <div className="row">{sample.tags.map(tag)}</div>,
          Parent: sample.parent && <SampleLink id={sample.parent} />,
          Mutations: sample.mutations.length > 0 && (
            <div className="stack">
              <Mutations mutations={sample.mutations} />
            </div>
          ),
          Flags: sample.flags.join(" "),
        }}
      />
      <h3 className="caption">{node?.type ?? "No node is selected"}</h3>
      <div className="stack padded">
        {node ? (
          <>
            <code className="prose">{node.path}</code>
            <Link href={view.href({ tab: "plan" })}>Lock or configure it</Link>
            <Link href={path("/corpus", { selector: node.type })}>Find samples with this kind</Link>
            <Link href={path("/configuration", { node: node.type })}>Configure this kind</Link>
          </>
        ) : (
          <p className="muted">Click in the code or in the tree.</p>
        )}
      </div>
      {sample.prelude && (
        <details>
          <summary className="caption">What runs before it</summary>
          <Code source={sample.prelude} />
        </details>
      )}
    </Card>
  );
}
