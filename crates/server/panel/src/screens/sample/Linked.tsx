import { useMemo, type ReactNode } from "react";
import type { Result } from "../../api/types";
import { Editor, type Mark } from "../../code/Editor";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Badge, Copy } from "../../ui/marks";
import { nodeAt, readOutline, type TreeNode } from "./outline";
import { Tree } from "./Tree";

interface Props {
  outline: Result<"get_outline">;
  /** What a plan says of some nodes, by their paths. */
  ruled?: Map<string, "locked" | "plan">;
  /** The third pane. */
  children: (selected: TreeNode | undefined) => ReactNode;
}

/** A sample's code and its tree. Pointing at either selects the node in both. */
export function Linked({ outline, ruled, children }: Props) {
  const view = useView();
  const nodes = useMemo(() => readOutline(outline.nodes), [outline]);
  const path = view.get("node");
  const selected = useMemo(() => (path ? nodes.find((node) => node.path === path) : undefined), [nodes, path]);
  const select = (node: TreeNode | undefined) => view.set({ node: node?.path });

  const marks = useMemo(() => {
    const mark =
      (kind: Mark["kind"]) =>
      (node: TreeNode): Mark => ({ from: node.start, to: node.end, kind });
    const locked = ruled?.size ? nodes.filter((node) => ruled.get(node.path) === "locked") : [];
    return [...locked.map(mark("locked")), ...(selected ? [selected] : []).map(mark("selected"))];
  }, [nodes, ruled, selected]);
  const badge = (node: TreeNode) => {
    const word = ruled?.get(node.path);
    return word && <Badge>{word}</Badge>;
  };

  return (
    <div className="panes">
      <Card title="Code" actions={<Copy text={outline.source} />}>
        <Editor
          label="Code"
          text={outline.source}
          marks={marks}
          onPoint={(from, to) => select(nodeAt(nodes, from, to))}
        />
      </Card>
      <Card title="Tree">
        <Tree source={outline.source} nodes={nodes} selected={selected} onSelect={select} badge={badge} />
      </Card>
      {children(selected)}
    </div>
  );
}
