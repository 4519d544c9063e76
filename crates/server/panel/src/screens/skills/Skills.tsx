import { strToU8, zipSync } from "fflate";
import { useState } from "react";
import { Link } from "wouter";
import { useAction } from "../../api/hooks";
import type { Result } from "../../api/types";
import { Output } from "../../code/Output";
import { usePath } from "../../shell/paths";
import { Act } from "../../ui/actions";
import { Field, Form, Text } from "../../ui/controls";
import { download, Files, SCRIPTS, type Source } from "../../ui/files";
import { count, percent, visible } from "../../ui/format";
import { Card, Page } from "../../ui/layout";
import { Empty, Failure } from "../../ui/states";
import { Table } from "../../ui/Table";
import { Aim } from "../shared/Targets";

export default function Skills() {
  const generate = useAction("generate_skill", { showsError: true });
  const [name, setName] = useState("");
  const [description, setDescription] = useState("");
  const [material, setMaterial] = useState<Record<string, Source[]>>({});
  const take = (part: "patches" | "documents" | "samples") => (sources: Source[]) =>
    setMaterial((rest) => ({ ...rest, [part]: sources }));
  return (
    <Page title="Skill generator">
      <div className="panes">
        <Card title="Material" className="narrow">
          <Form
            className="stack padded"
            onSubmit={() => generate.start({ name, description: description || undefined, ...material })}
          >
            <Field label="Name" hint="Lower-case letters, digits and hyphens.">
              <Text required value={name} onChange={setName} />
            </Field>
            <Field label="Description" hint="What it is about, and when to use it. Optional.">
              <Text value={description} onChange={setDescription} />
            </Field>
            <Files label="Commits" hint="As git format-patch or git log -p writes them." onChange={take("patches")} />
            <Files label="Documents" hint="Text or Markdown." onChange={take("documents")} />
            <Files label="Samples" accept={SCRIPTS} onChange={take("samples")} />
            <Failure error={generate.error} />
            <footer>
              <button className="primary" disabled={generate.isPending} aria-busy={generate.isPending}>
                Generate
              </button>
            </footer>
          </Form>
        </Card>
        {generate.data ? (
          <Skill skill={generate.data} />
        ) : (
          <Empty title="Turn research into a skill for an agent">
            Commits give targets, and samples give selectors and a fitted preset. Nothing is stored until you save it.
          </Empty>
        )}
      </div>
    </Page>
  );
}

function Skill({ skill }: { skill: Result<"generate_skill"> }) {
  const path = usePath();
  const { name, description, preset, targets, patterns, files } = skill;
  const archive = () => zipSync(Object.fromEntries(files.map((file) => [`${name}/${file.path}`, strToU8(file.text)])));
  const skipped = [
    ...skill.skipped,
    ...skill.absent.map((target) => ({ name: target, reason: `${skill.engine} has no such code` })),
  ];
  const save = preset && (
    <Act operation="save_preset" request={{ name, description, config: preset }} done={`Saved the preset ${name}.`}>
      Save the preset
    </Act>
  );
  return (
    <>
      <Card
        title="What it found"
        actions={
          <>
            {targets.length > 0 && <Aim targets={targets.map((it) => it.target)}>Target all</Aim>}
            {save}
          </>
        }
      >
        <Table
          rows={targets}
          empty={<p className="muted padded">No commit changes code that {skill.engine} has.</p>}
          columns={[
            {
              title: "Target",
              cell: (it) => <Link href={path("/coverage", { within: it.target })}>{visible(it.target)}</Link>,
              layout: "fill",
            },
            { title: "Commits", cell: (it) => it.changes, layout: "number" },
            { title: "Edges", cell: (it) => count(it.edges), layout: "number" },
          ]}
        />
        <Table
          rows={patterns}
          empty={<p className="muted padded">No pattern sets the samples apart.</p>}
          columns={[
            {
              title: "Pattern",
              cell: (it) => <Link href={path("/corpus", { selector: it.selector })}>{visible(it.selector)}</Link>,
              layout: "wrap",
            },
            { title: "In samples", cell: (it) => percent(it.in_samples), layout: "number" },
            { title: "By default", cell: (it) => percent(it.by_default), layout: "number" },
            { title: "With preset", cell: (it) => percent(it.with_preset), layout: "number" },
          ]}
        />
        <Table
          rows={skipped}
          columns={[
            { title: "Left out", cell: (it) => it.name },
            { title: "Why", cell: (it) => it.reason, layout: "wrap" },
          ]}
        />
      </Card>
      <Card
        title="Files"
        actions={
          <button className="primary" onClick={() => download(`${name}.zip`, new Uint8Array(archive()))}>
            Download
          </button>
        }
      >
        {files.map((file, index) => (
          <details key={file.path} open={index === 0}>
            <summary className="caption mono">{file.path}</summary>
            <Output text={file.text} />
          </details>
        ))}
      </Card>
    </>
  );
}
