import { useRead } from "../../api/hooks";
import { Act } from "../../ui/actions";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { When } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Changes } from "../shared/Changes";

export function Revisions({ revision: latest }: { revision: number }) {
  const view = useView();
  const revisions = useRead("list_revisions", usePaging(), { every: 5, steady: true });
  const shown = Number(view.get("revision") ?? latest);
  const own = useRead("diff_configs", { from: { revision: Math.max(0, shown - 1) }, to: { revision: shown } });
  const back = useRead("diff_configs", { from: { revision: latest }, to: { revision: shown } });
  if (latest === 0)
    return <Empty title="The defaults are in force">Each change that is applied becomes a revision here.</Empty>;

  const undo = (
    <Act
      operation="change_config"
      request={{ edit: "undo", base_revision: latest }}
      done="The latest change is undone."
    >
      Undo the latest change
    </Act>
  );
  const restore = (
    <Act
      operation="change_config"
      request={{ edit: { restore: shown }, base_revision: latest }}
      disabled={!back.data?.length}
      done={`Revision ${shown} is restored.`}
    >
      Restore
    </Act>
  );
  return (
    <div className="panes">
      <Card
        title="Revisions"
        actions={
          <>
            {undo}
            <Pager page={revisions.data} />
          </>
        }
      >
        <Loaded query={revisions}>
          {({ items }) => (
            <Table
              rows={items}
              id={(it) => String(it.revision)}
              current={String(shown)}
              onOpen={(it) => view.set({ revision: String(it.revision) })}
              columns={[
                { title: "Revision", cell: (it) => it.revision, layout: "number" },
                { title: "Change", cell: (it) => it.note, layout: "fill" },
                { title: "Settings", cell: (it) => it.changes.length, layout: "number" },
                { title: "When", cell: (it) => <When time={it.created} /> },
              ]}
            />
          )}
        </Loaded>
      </Card>
      <Card title={`Revision ${shown}`} actions={restore}>
        <Loaded query={own}>{(changes) => <Changes changes={changes} />}</Loaded>
        {shown !== latest && <h3 className="caption">What restoring it would change</h3>}
        {shown !== latest && <Loaded query={back}>{(changes) => <Changes changes={changes} />}</Loaded>}
      </Card>
    </div>
  );
}
