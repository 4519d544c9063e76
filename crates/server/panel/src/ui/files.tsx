import { useState } from "react";
import type { Schemas } from "../api/types";
import { Field } from "./controls";
import { Failure } from "./states";

export type Source = Schemas["Source"];

async function read(file: File): Promise<Source> {
  const bytes = await file.arrayBuffer();
  try {
    return { name: file.name, text: new TextDecoder("utf-8", { fatal: true }).decode(bytes) };
  } catch (cause) {
    throw new Error(`${file.name} is not UTF-8; save it in that encoding.`, { cause });
  }
}

interface Props {
  label: string;
  hint?: string;
  accept?: string;
  required?: boolean;
  onChange: (sources: Source[]) => void;
}

export function Files({ label, hint, onChange, ...rest }: Props) {
  const [error, setError] = useState<unknown>();
  const take = async (input: HTMLInputElement) => {
    try {
      onChange(await Promise.all([...(input.files ?? [])].map(read)));
      setError(undefined);
    } catch (failure) {
      input.value = "";
      onChange([]);
      setError(failure);
    }
  };
  return (
    <>
      <Field label={label} hint={hint}>
        <input type="file" multiple onChange={({ target }) => void take(target)} {...rest} />
      </Field>
      <Failure error={error} />
    </>
  );
}

export const SCRIPTS = ".js,.mjs,.cjs";

export function download(name: string, content: BlobPart) {
  const href = URL.createObjectURL(new Blob([content], { type: "application/octet-stream" }));
  Object.assign(document.createElement("a"), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
