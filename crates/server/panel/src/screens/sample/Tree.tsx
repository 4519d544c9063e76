import { useState, type KeyboardEvent, type ReactNode } from "react";
import { visible } from "../../ui/format";
import { useWindow } from "../../ui/window";
import { ancestors, type TreeNode } from "./outline";

const OPEN_DEPTH = 3;
const DEEPEST_INDENT = 40;
const EXCERPT_LENGTH = 60;

interface Props {
  source: string;
  nodes: TreeNode[];
  selected: TreeNode | undefined;
  onSelect: (node: TreeNode) => void;
  badge?: (node: TreeNode) => ReactNode;
}

export function Tree({ source, nodes, selected, onSelect, badge }: Props) {
  const [toggles, setToggles] = useState(new Map<TreeNode, boolean>());
  const aboveSelected = new Set(ancestors(nodes, selected));
  const isOpen = (node: TreeNode) => aboveSelected.has(node) || (toggles.get(node) ?? node.depth < OPEN_DEPTH);

  const rows: TreeNode[] = [];
  for (const node of nodes) {
    const last = rows.at(-1);
    if (!last || node.depth <= last.depth || isOpen(last)) rows.push(node);
  }
  const position = selected ? rows.indexOf(selected) : -1;
  const { shown, outer, inner } = useWindow(rows, position);

  const select = (node: TreeNode | undefined, open?: boolean) => {
    if (!node) return;
    // What the selection has opened stays open, so that no row moves from under the pointer.
    const next = new Map([...toggles, ...[...aboveSelected].map((it) => [it, true] as const)]);
    setToggles(open === undefined ? next : next.set(node, open));
    onSelect(node);
  };
  const onKeyDown = (event: KeyboardEvent) => {
    const folds = selected?.hasChildren && isOpen(selected);
    if (event.key === "ArrowDown" || event.key === "j") select(rows[position + 1]);
    else if (event.key === "ArrowUp" || event.key === "k") select(rows[position - 1]);
    else if (event.key === "ArrowRight") select(folds ? rows[position + 1] : selected, folds ? undefined : true);
    else if (event.key === "ArrowLeft")
      select(folds ? selected : nodes[selected?.parent ?? -1], folds ? false : undefined);
    else return;
    event.preventDefault();
  };

  const row = (node: TreeNode) => (
    <div
      key={node.path}
      id={node === selected ? "selected-node" : undefined}
      role="treeitem"
      aria-level={node.depth + 1}
      aria-selected={node === selected}
      aria-expanded={node.hasChildren ? isOpen(node) : undefined}
      style={{ paddingLeft: 6 + Math.min(node.depth, DEEPEST_INDENT) * 10 }}
      onClick={({ target }) =>
        select(node, target instanceof Element && target.matches(".twisty") ? !isOpen(node) : undefined)
      }
    >
      <span className="twisty" aria-hidden>
        {node.hasChildren && (isOpen(node) ? "▾" : "▸")}
      </span>
      {node.depth > 0 && <span className="muted">{node.step}</span>}
      <span className="info">{node.type}</span>
      {badge?.(node)}
      {!node.hasChildren && visible(source.slice(node.start, Math.min(node.end, node.start + EXCERPT_LENGTH)))}
    </div>
  );
  return (
    <div
      {...outer}
      role="tree"
      aria-label="Nodes"
      aria-activedescendant={selected && "selected-node"}
      tabIndex={0}
      onKeyDown={onKeyDown}
    >
      <div {...inner}>{shown.map(row)}</div>
    </div>
  );
}
