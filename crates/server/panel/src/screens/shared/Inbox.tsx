import { useState, type ReactNode } from "react";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager } from "../../ui/paging";
import { Table } from "../../ui/Table";

interface Props<Item> {
  /** The URL's name for the number of the open item. */
  name: string;
  page: { items: Item[]; total: number };
  summary: (item: Item) => string;
  empty: ReactNode;
  children: (number: number) => ReactNode;
}

/** Numbered items, newest first, beside the one that is open. */
export function Inbox<Item extends { number: number; state: string }>({
  name,
  page,
  summary,
  empty,
  children,
}: Props<Item>) {
  const view = useView();
  // At first that is the newest. A later one must not slip under a reviewer's pointer.
  const [first, setFirst] = useState<number>();
  if (first === undefined && page.items[0]) setFirst(page.items[0].number);
  const number = Number(view.get(name)) || first;
  if (number === undefined) return empty;
  return (
    <div className="panes">
      <Card title="Newest first" className="narrow" actions={<Pager page={page} />}>
        <Table
          rows={page.items}
          id={(it) => String(it.number)}
          current={String(number)}
          onOpen={(it) => view.go({ [name]: String(it.number) })}
          empty={empty}
          columns={[
            { title: "#", cell: (it) => it.number, layout: "number" },
            { title: "About", cell: summary, layout: "fill" },
            { title: "State", cell: (it) => <Badge>{it.state}</Badge> },
          ]}
        />
      </Card>
      {children(number)}
    </div>
  );
}
