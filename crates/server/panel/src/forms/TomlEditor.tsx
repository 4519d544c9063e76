import { useState } from "react";
import { parse, stringify } from "smol-toml";
import { Editor } from "../code/Editor";
import { Failure } from "../ui/states";
import type { Edited } from "./inputs";
import { asObject, isEqual, type Json } from "./json";

/** The same value that the forms edit, as the text of its file. */
export default function TomlEditor({ label, value, onChange }: Edited) {
  const [typed, setTyped] = useState<{ text: string; value: Json | undefined; error?: unknown }>();
  const current = typed && isEqual(typed.value ?? {}, value ?? {}) ? typed : undefined;
  const type = (text: string) => {
    try {
      const parsed = parse(text) as Json;
      setTyped({ text, value: parsed });
      onChange(parsed);
    } catch (error) {
      setTyped({ text, value, error });
    }
  };
  return (
    <div className="stack editor">
      <div className="grow scrolled">
        <Editor label={label} language="toml" text={current?.text ?? stringify(asObject(value))} onChange={type} />
      </div>
      <Failure error={current?.error} />
    </div>
  );
}
