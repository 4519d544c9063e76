import { useState } from "react";
import { Link } from "wouter";
import { useRead } from "../../api/hooks";
import type { Result } from "../../api/types";
import { usePath } from "../../shell/paths";
import { Act, Ask, Send } from "../../ui/actions";
import { Text } from "../../ui/controls";
import { Files, type Source } from "../../ui/files";
import { visible } from "../../ui/format";
import { Card } from "../../ui/layout";
import { Reached } from "../../ui/marks";
import { Empty, Loaded } from "../../ui/states";
import { Table } from "../../ui/Table";
import { announce } from "../../ui/Toasts";

/** Aims the campaign at some code, with one click. */
export function Aim({ targets, children }: { targets: string[]; children: string }) {
  const known = useRead("get_targets", {}).data?.targets ?? [];
  const isAimed = targets.every((target) => known.some(({ name }) => name === target));
  return (
    <Act
      operation="add_targets"
      request={{ targets: targets.map((region) => ({ region })) }}
      disabled={isAimed}
      done="The campaign now aims there."
    >
      {isAimed ? "Targeted" : children}
    </Act>
  );
}

export function Targets() {
  const path = usePath();
  const targets = useRead("get_targets", {}, { every: 3 });
  const [region, setRegion] = useState("");
  const [patches, setPatches] = useState<Source[]>([]);
  const report = ({ unmapped }: Result<"add_targets">) =>
    unmapped.length > 0 && announce(`The engine has no code at ${unmapped.join(", ")}.`, "alert");
  const fromPatch = (
    <Ask
      title="Target a patch"
      verb="Add"
      operation="add_targets"
      request={{ targets: patches.map((patch) => ({ patch })) }}
      onDone={report}
    >
      <Files label="Unified diffs" hint="The engine must have been built with them." required onChange={setPatches} />
    </Ask>
  );
  const link = (name: string) =>
    name.startsWith("patch:") ? name : <Link href={path("/coverage", { within: name })}>{visible(name)}</Link>;
  return (
    <Card title="Targets" actions={fromPatch}>
      <Loaded query={targets}>
        {(it) => (
          <Table
            rows={it.targets}
            id={({ name }) => name}
            empty={
              <Empty title="It aims at the whole engine">
                A target makes it favour the samples that come near some code.
              </Empty>
            }
            columns={[
              { title: "Code", cell: ({ name }) => link(name), layout: "fill" },
              { title: "Reached", cell: (target) => <Reached {...target} />, layout: "number" },
              {
                title: "",
                cell: ({ name }) => (
                  <Act className="quiet" aria-label={`Remove ${name}`} operation="remove_target" request={{ name }}>
                    ×
                  </Act>
                ),
              },
            ]}
          />
        )}
      </Loaded>
      <Send verb="Add" operation="add_targets" request={{ targets: [{ region }] }} onDone={() => setRegion("")}>
        <Text
          className="grow mono"
          required
          aria-label="New target"
          placeholder="function:GLOB, file:GLOB or file:PATH:FROM-TO"
          value={region}
          onChange={setRegion}
        />
      </Send>
    </Card>
  );
}
