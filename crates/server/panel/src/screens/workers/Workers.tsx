import { useRead } from "../../api/hooks";
import { count, visible } from "../../ui/format";
import { Card, Page } from "../../ui/layout";
import { Badge, When } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";

export default function Workers() {
  const workers = useRead("list_workers", usePaging(), { every: 2, steady: true });
  return (
    <Page title="Workers">
      <Card title="Machines that have reported" actions={<Pager page={workers.data} />}>
        <Loaded query={workers}>
          {({ items }) => (
            <Table
              rows={items}
              empty={
                <Empty title="No worker has reported">
                  Start the server with <code>--nats URL</code>, and <code>espalier worker --nats URL</code> on each
                  machine.
                </Empty>
              }
              columns={[
                { title: "Name", cell: (it) => visible(it.name) },
                { title: "State", cell: (it) => <Badge>{it.state}</Badge> },
                { title: "Jobs", cell: (it) => it.jobs, layout: "number" },
                { title: "A second", cell: (it) => count(it.speed), layout: "number" },
                { title: "Executions", cell: (it) => count(it.executions), layout: "number" },
                { title: "Revision", cell: (it) => it.revision, layout: "number" },
                { title: "Spooled", cell: (it) => count(it.spooled), layout: "number" },
                { title: "Seen", cell: (it) => <When time={it.seen} /> },
                {
                  title: "Reason",
                  cell: ({ reason }) => reason && <span title={visible(reason)}>{visible(reason)}</span>,
                  layout: "fill",
                },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
