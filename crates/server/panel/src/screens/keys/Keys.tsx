import { useState } from "react";
import { useRead } from "../../api/hooks";
import { useMe } from "../../api/session";
import type { Result } from "../../api/types";
import { Act } from "../../ui/actions";
import { Card, Page } from "../../ui/layout";
import { Badge, Copy, When } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { NewKey } from "./NewKey";

export default function Keys() {
  const me = useMe();
  const keys = useRead("list_keys", usePaging(), { steady: true });
  const [issued, setIssued] = useState<Result<"create_key">>();
  const revoke = (id: number) => (
    <Act
      className="quiet"
      operation="revoke_key"
      request={{ id }}
      confirm={id === me.id ? "Revoke the key that you are signed in with?" : `Revoke key ${id} for good?`}
      done={`Key ${id} is revoked.`}
    >
      Revoke
    </Act>
  );
  return (
    <Page title="Keys" actions={<NewKey onIssued={setIssued} />}>
      {issued && (
        <div className="notice row" role="status">
          <strong>This is the only time that the key is shown:</strong>
          <code className="grow">{issued.key}</code>
          <Copy text={issued.key} />
          <button onClick={() => setIssued(undefined)}>Done</button>
        </div>
      )}
      <Card
        title={me.capabilities.includes("admin") ? "Everyone's keys" : "Your keys"}
        actions={<Pager page={keys.data} />}
      >
        <Loaded query={keys}>
          {({ items }) => (
            <Table
              rows={items}
              id={(key) => String(key.id)}
              current={String(me.id)}
              columns={[
                { title: "Key", cell: (key) => key.id, layout: "number" },
                { title: "User", cell: (key) => key.user },
                { title: "For", cell: (key) => key.name },
                { title: "Role", cell: (key) => <Badge>{key.role}</Badge> },
                { title: "Campaigns", cell: (key) => key.campaigns?.join(", ") ?? "all" },
                { title: "Capabilities", cell: (key) => key.capabilities.join(", "), layout: "wrap" },
                { title: "Issued", cell: (key) => <When time={key.created} /> },
                { title: "", cell: (key) => (key.revoked ? <Badge>revoked</Badge> : revoke(key.id)) },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
