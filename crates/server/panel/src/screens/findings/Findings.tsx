import { useState } from "react";
import { useLocation } from "wouter";
import { useRead } from "../../api/hooks";
import { useCan } from "../../api/session";
import { usePath } from "../../shell/paths";
import { Act } from "../../ui/actions";
import { Select } from "../../ui/controls";
import { count, plural, shortId } from "../../ui/format";
import { useView } from "../../ui/hooks";
import { Card, Page } from "../../ui/layout";
import { Badge } from "../../ui/marks";
import { Pager, usePaging } from "../../ui/paging";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { FindingLink } from "../shared/programs";
import { FINDING_KINDS, FINDING_STATUSES } from "../shared/words";

export default function Findings() {
  const [view, path, can, [, navigate]] = [useView(), usePath(), useCan(), useLocation()];
  const [kind, status] = [view.choice("kind", FINDING_KINDS), view.choice("status", FINDING_STATUSES)];
  const findings = useRead(
    "list_findings",
    { kind: kind.value, status: status.value, ...usePaging() },
    { every: 3, steady: true },
  );
  const [selected, select] = useState<string[]>([]);
  const [first, ...others] = selected;
  const actions = (
    <>
      {first && others.length > 0 && (
        <Act operation="merge_findings" request={{ id: first, others }} onDone={() => select([])} done="Merged.">
          Merge into {shortId(first)}
        </Act>
      )}
      <Select label="Kind" {...kind} />
      <Select label="Status" {...status} />
      <Pager page={findings.data} />
    </>
  );
  return (
    <Page title="Findings">
      <Card title={plural(findings.data?.total ?? 0, "finding")} actions={actions}>
        <Loaded query={findings}>
          {({ items }) => (
            <Table
              rows={items}
              id={(it) => it.id}
              selection={can("merge_findings") ? [selected, select] : undefined}
              onOpen={(it) => navigate(path(`/findings/${it.id}`))}
              empty={
                <Empty title="No findings here">
                  Crashes, bytecode mismatches and JIT differences appear once each, reproduced and reduced.
                </Empty>
              }
              columns={[
                { title: "Finding", cell: (it) => <FindingLink id={it.id} /> },
                { title: "Kind", cell: (it) => <Badge>{it.kind}</Badge> },
                { title: "Signature", cell: (it) => it.signature, layout: "wrap" },
                { title: "Seen", cell: (it) => count(it.count), layout: "number" },
                { title: "Status", cell: (it) => <Badge>{it.status}</Badge> },
              ]}
            />
          )}
        </Loaded>
      </Card>
    </Page>
  );
}
