import { useRead } from "../../api/hooks";
import { Select } from "../../ui/controls";
import { useView } from "../../ui/hooks";
import { Card } from "../../ui/layout";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { FindingLink, SampleLink } from "./programs";
import { RELATIONS } from "./words";

export function Related({ to }: { to: { sample: string } | { finding: string } }) {
  const view = useView();
  const by = view.oneOf("by", RELATIONS) ?? "pattern";
  const related = useRead("find_related", { ...to, by, limit: 30 });
  const relation = (
    <Select
      label="Related by"
      options={RELATIONS}
      spell={(it) => `by ${it}`}
      value={by}
      onChange={(next) => view.set({ by: next })}
    />
  );
  return (
    <Card title="The closest first" actions={relation}>
      <Loaded query={related}>
        {({ samples, findings }) => (
          <Table
            rows={[
              ...findings.map(({ id, why }) => ({ what: "Finding", link: <FindingLink id={id} />, why })),
              ...samples.map(({ id, why }) => ({ what: "Sample", link: <SampleLink id={id} />, why })),
            ]}
            empty={<Empty title="Nothing is related in this way" />}
            columns={[
              { title: "", cell: (it) => it.what },
              { title: "Id", cell: (it) => it.link },
              { title: "Why", cell: (it) => it.why, layout: "wrap" },
            ]}
          />
        )}
      </Loaded>
    </Card>
  );
}
