import type { Schemas } from "../../api/types";

export type TreeNode = Schemas["OutlineNode"] & { path: string; depth: number; hasChildren: boolean };

/** The server lists each node before its children, with one step of its path. */
export function readOutline(outline: Schemas["OutlineNode"][]): TreeNode[] {
  const nodes: TreeNode[] = [];
  outline.forEach((node, index) => {
    const parent = nodes[node.parent ?? -1];
    const path = parent?.depth ? `${parent.path}.${node.step}` : node.step;
    nodes.push({
      ...node,
      path,
      depth: parent ? parent.depth + 1 : 0,
      hasChildren: outline[index + 1]?.parent === index,
    });
  });
  return nodes;
}

/** The innermost node around some code. */
export const nodeAt = (nodes: TreeNode[], from: number, to: number) =>
  nodes.reduce<TreeNode | undefined>((best, node) => {
    const isAround = node.start <= from && to <= node.end;
    return isAround && (!best || node.end - node.start <= best.end - best.start) ? node : best;
  }, undefined);

export function ancestors(nodes: TreeNode[], node: TreeNode | undefined): TreeNode[] {
  const found = [];
  for (let at = nodes[node?.parent ?? -1]; at; at = nodes[at.parent ?? -1]) found.push(at);
  return found;
}
