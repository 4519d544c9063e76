import { useState } from "react";
import { Act, Send } from "../../ui/actions";
import { Text } from "../../ui/controls";
import { Card } from "../../ui/layout";
import { Badge, When } from "../../ui/marks";
import { Empty } from "../../ui/states";
import { Table } from "../../ui/Table";
import { FindingLink } from "../shared/programs";
import type { Shown } from "./Finding";

export function Triage({ finding: { id, notes, rechecks, others } }: { finding: Shown }) {
  const [text, setText] = useState("");
  return (
    <>
      <Card title="Notes">
        <Table
          rows={notes}
          columns={[
            { title: "Written", cell: (it) => <When time={Date.parse(it.written) / 1000} /> },
            { title: "Note", cell: (it) => it.text, layout: "wrap" },
          ]}
        />
        <Send verb="Add the note" operation="add_finding_note" request={{ id, text }} onDone={() => setText("")}>
          <Text
            className="grow"
            required
            aria-label="Note"
            placeholder="A bug's number, a cause, a commit…"
            value={text}
            onChange={setText}
          />
        </Send>
      </Card>
      <Card
        title="On other engines"
        actions={
          <Act operation="recheck_finding" request={{ id }}>
            Recheck on all
          </Act>
        }
      >
        <Table
          rows={rechecks}
          empty={<Empty title="It has not been rechecked" />}
          columns={[
            { title: "Engine", cell: (it) => it.engine },
            { title: "Version", cell: (it) => it.version },
            { title: "Result", cell: (it) => <Badge>{it.result}</Badge> },
            {
              title: "Shown",
              cell: (it) => `${it.attempts.filter(({ shown }) => shown).length} of ${it.attempts.length}`,
            },
            {
              title: "Detail",
              cell: (it) => it.detail ?? it.needs_experimental_flags.map((flag) => `needs ${flag}`).join(", "),
              layout: "wrap",
            },
          ]}
        />
      </Card>
      {others.length > 0 && (
        <Card title="Listed under it">
          <Table
            rows={others}
            columns={[
              { title: "Finding", cell: (it) => <FindingLink id={it.id} /> },
              { title: "Signature", cell: (it) => it.signature, layout: "wrap" },
              {
                title: "",
                cell: (it) => (
                  <Act operation="split_finding" request={{ id: it.id }}>
                    Split off
                  </Act>
                ),
              },
            ]}
          />
        </Card>
      )}
    </>
  );
}
