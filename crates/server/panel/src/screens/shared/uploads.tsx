import { useState } from "react";
import { useCampaign } from "../../api/session";
import type { Result } from "../../api/types";
import { Ask } from "../../ui/actions";
import { Files, SCRIPTS, type Source } from "../../ui/files";
import { plural } from "../../ui/format";
import { Badge } from "../../ui/marks";
import { createStore, useStore } from "../../ui/store";
import { Table } from "../../ui/Table";

export const lastUpload = createStore<{ campaign: string; result: Result<"upload_samples"> } | undefined>(undefined);

export function Upload() {
  const campaign = useCampaign();
  const [files, setFiles] = useState<Source[]>([]);
  return (
    <Ask
      primary
      title="Upload"
      verb="Add to the corpus"
      operation="upload_samples"
      request={{ files }}
      onDone={(result) => lastUpload.set({ campaign, result })}
    >
      <Files
        label="JavaScript files"
        hint="Each is run once. They may load each other by name."
        required
        accept={SCRIPTS}
        onChange={setFiles}
      />
    </Ask>
  );
}

/** What became of the files, until it is dismissed. */
export function UploadReport() {
  const [upload, campaign] = [useStore(lastUpload), useCampaign()];
  if (upload?.campaign !== campaign) return null;
  const { imported, duplicates, skipped, failed } = upload.result;
  const problems = [...skipped, ...failed];
  return (
    <div className={`notice report ${problems.length > 0 ? "caution" : ""}`} role="status">
      <div className="row">
        <span className="grow">
          Added {plural(imported, "sample")}.
          {duplicates > 0 && ` The corpus already had ${plural(duplicates, "other")}.`}
        </span>
        <button onClick={() => lastUpload.set(undefined)}>Dismiss</button>
      </div>
      <Table
        rows={problems}
        columns={[
          { title: "File", cell: (it) => [it.path, it.line, it.column].filter(Boolean).join(":") },
          { title: "Outcome", cell: (it) => <Badge>{it.outcome}</Badge> },
          { title: "Why", cell: (it) => it.message ?? it.cause, layout: "wrap" },
        ]}
      />
    </div>
  );
}
