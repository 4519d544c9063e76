import type { KeyboardEvent, MouseEvent, ReactNode } from "react";
import { visible } from "./format";
import { toggled } from "./hooks";

export interface Column<Row> {
  title: string;
  cell: (row: Row) => ReactNode;
  /** `fill` and `wrap` take the width that is left, on one line or on several. */
  layout?: "number" | "fill" | "wrap";
}

interface Props<Row> {
  rows: readonly Row[];
  columns: Column<Row>[];
  /** Without it, rows are told apart by their position. */
  id?: (row: Row) => string;
  empty?: ReactNode;
  onOpen?: (row: Row) => void;
  current?: string;
  selection?: [string[], (ids: string[]) => void];
}

/** Arrows or j and k move among the rows, Enter opens one and Space selects it. */
export function Table<Row>({ rows, columns, id, empty, onOpen, current, selection }: Props<Row>) {
  if (rows.length === 0) return empty;
  const ids = rows.map((row, index) => id?.(row) ?? String(index));
  const [selected = [], select] = selection ?? [];
  const tabStop = Math.max(0, ids.indexOf(current ?? ""));
  const isAllSelected = ids.every((it) => selected.includes(it));

  const line = (row: Row, index: number) => {
    const own = ids[index] ?? "";
    const toggle = () => select?.(toggled(selected, own));
    const onClick = ({ target }: MouseEvent) => {
      if (!(target instanceof Element && target.closest("a, button, input, select"))) onOpen?.(row);
    };
    const onKeyDown = (event: KeyboardEvent<HTMLElement>) => {
      if (event.target !== event.currentTarget || event.ctrlKey || event.metaKey) return;
      const { nextElementSibling: next, previousElementSibling: previous } = event.currentTarget;
      const neighbour = { ArrowDown: next, j: next, ArrowUp: previous, k: previous }[event.key];
      if (neighbour instanceof HTMLElement) neighbour.focus();
      else if (event.key === "Enter") onOpen?.(row);
      else if (event.key === " ") toggle();
      else return;
      event.preventDefault();
    };
    const interactive = onOpen && { tabIndex: index === tabStop ? 0 : -1, onClick, onKeyDown };
    return (
      <tr key={own} aria-current={own === current} {...interactive}>
        {select && (
          <td>
            <input
              type="checkbox"
              tabIndex={-1}
              aria-label={`Select ${own}`}
              checked={selected.includes(own)}
              onChange={toggle}
            />
          </td>
        )}
        {columns.map(({ title, cell, layout }) => {
          const content = cell(row);
          return (
            <td key={title} className={layout}>
              {typeof content === "string" ? visible(content) : content}
            </td>
          );
        })}
      </tr>
    );
  };

  return (
    <table className="table">
      <thead>
        <tr>
          {select && (
            <th>
              <input
                type="checkbox"
                aria-label="Select all"
                checked={isAllSelected}
                onChange={() => select(isAllSelected ? [] : ids)}
              />
            </th>
          )}
          {columns.map(({ title, layout }) => (
            <th key={title} className={layout}>
              {title}
            </th>
          ))}
        </tr>
      </thead>
      <tbody>{rows.map(line)}</tbody>
    </table>
  );
}
