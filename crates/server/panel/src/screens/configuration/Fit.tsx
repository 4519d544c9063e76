import { useState } from "react";
import { asObject, type Json } from "../../forms/json";
import { Ask } from "../../ui/actions";
import { Files, SCRIPTS, type Source } from "../../ui/files";
import { percent } from "../../ui/format";
import { announce } from "../../ui/Toasts";

export function Fit({ onFitted }: { onFitted: (config: Json) => void }) {
  const [samples, setSamples] = useState<Source[]>([]);
  return (
    <Ask
      title="Fit to samples"
      verb="Fit"
      operation="fit_config"
      request={{ samples }}
      onDone={({ config, closeness, default_closeness: usual }) => {
        onFitted(asObject(config));
        announce(
          `It covers ${percent(closeness.covered)} of the samples' shapes, and the defaults ${percent(usual.covered)}.`,
        );
      }}
    >
      <Files
        label="Samples"
        required
        accept={SCRIPTS}
        onChange={setSamples}
        hint="The result replaces your edits. Nothing changes until you apply it."
      />
    </Ask>
  );
}
