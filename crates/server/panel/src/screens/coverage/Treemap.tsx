import { hierarchy, treemap, type HierarchyRectangularNode } from "d3-hierarchy";
import { useMemo, type CSSProperties } from "react";
import { Link } from "wouter";
import type { Schemas } from "../../api/types";
import { count, percent, share, visible } from "../../ui/format";
import { useSize } from "../../ui/hooks";

const HEADING_HEIGHT = 17;
/** In square pixels. Smaller tiles are left to the table. */
const SMALLEST_TILE = 12;

type Row = Schemas["CoverageRow"];

interface Branch {
  name: string;
  row?: Row;
  children: Map<string, Branch>;
}

/** Nests the rows by the parts of their names. A folder with one entry shares its tile. */
function nest(rows: Row[], separator: string | undefined): Branch {
  const root: Branch = { name: "", children: new Map() };
  for (const row of rows) {
    const folders = separator ? row.name.split(separator).slice(0, -1) : [];
    const parent = folders.reduce((branch, name) => {
      const child = branch.children.get(name) ?? { name, children: new Map() };
      branch.children.set(name, child);
      return child;
    }, root);
    const name = separator ? (row.name.split(separator).at(-1) ?? "") : row.name;
    parent.children.set(` ${name}`, { name, row, children: new Map() });
  }
  return root;
}

function childrenOf(branch: Branch): Branch[] {
  const children = [...branch.children.values()];
  const [only] = children;
  return only && children.length === 1 && !only.row ? childrenOf(only) : children;
}

interface Props {
  rows: Row[];
  separator?: string;
  href: (row: Row) => string;
}

/** A tile's area is its edges, and its colour the share of them that is reached. */
export function Treemap({ rows, separator, href }: Props) {
  const { measure, width, height } = useSize();
  const tiles = useMemo(() => {
    const root = hierarchy(nest(rows, separator), childrenOf)
      .sum(({ row }) => row?.edges ?? 0)
      .sort((a, b) => (b.value ?? 0) - (a.value ?? 0));
    const layout = treemap<Branch>().size([width, height]).round(true).paddingInner(1).paddingOuter(2);
    return layout
      .paddingTop((node) => (hasHeading(node) ? HEADING_HEIGHT : 2))(root)
      .descendants();
  }, [rows, separator, width, height]);

  const tile = (node: HierarchyRectangularNode<Branch>, index: number) => {
    const { row, name } = node.data;
    const box = { left: node.x0, top: node.y0, width: node.x1 - node.x0, height: node.y1 - node.y0 };
    if (!row)
      return (
        hasHeading(node) && (
          <span key={index} style={box}>
            {visible(name)}
          </span>
        )
      );
    if (box.width * box.height < SMALLEST_TILE) return null;
    const reached = percent(share(row.reached, row.edges));
    const title = `${visible(row.name)}: ${reached} of ${count(row.edges)} edges`;
    return (
      <Link
        key={index}
        href={href(row)}
        tabIndex={-1}
        title={title}
        aria-label={title}
        style={{ ...box, "--share": reached } as CSSProperties}
      >
        {box.width > 44 && box.height > 16 && visible(name)}
        {box.width > 44 && box.height > 34 && <small>{reached}</small>}
      </Link>
    );
  };
  return (
    <div ref={measure} className="treemap">
      {width > 0 && tiles.map(tile)}
    </div>
  );
}

const hasHeading = ({ depth, x0, x1, y0, y1 }: HierarchyRectangularNode<Branch>) =>
  depth > 0 && x1 - x0 > 50 && y1 - y0 > 50;
