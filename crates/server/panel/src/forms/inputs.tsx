import { useId, useState, type ComponentProps } from "react";
import { Form, Text } from "../ui/controls";
import type { Json } from "./json";

/** What every control of a form is given. */
export interface Edited {
  label: string;
  value: Json | undefined;
  /** What holds while there is no value. */
  fallback?: Json;
  onChange: (value: Json | undefined) => void;
}

type NumberProps = Omit<ComponentProps<"input">, "value" | "onChange"> & {
  label: string;
  value: number | undefined;
  onChange: (value: number | undefined) => void;
};

/** While it has the focus it shows what was typed, so that a number can pass through being empty. */
export function NumberInput({ label, value, onChange, ...rest }: NumberProps) {
  const [typed, setTyped] = useState<string>();
  return (
    <input
      type="number"
      min={0}
      step="any"
      aria-label={label}
      value={typed ?? value ?? ""}
      onChange={({ target }) => {
        setTyped(target.value);
        onChange(target.value === "" ? undefined : target.valueAsNumber);
      }}
      onBlur={() => setTyped(undefined)}
      {...rest}
    />
  );
}

interface AdderProps {
  label: string;
  suggestions?: string[];
  onAdd: (name: string) => void;
}

/** Takes a name on Enter. */
export function Adder({ label, suggestions = [], onAdd }: AdderProps) {
  const list = useId();
  const [name, setName] = useState("");
  const add = () => {
    onAdd(name);
    setName("");
  };
  return (
    <Form className="choice" onSubmit={add}>
      <Text
        className="grow"
        required
        aria-label={label}
        placeholder={label}
        list={list}
        value={name}
        onChange={setName}
      />
      <datalist id={list}>
        {suggestions.map((suggestion) => (
          <option key={suggestion} value={suggestion} />
        ))}
      </datalist>
      <button>Add</button>
    </Form>
  );
}

export function Remove({ label, onClick }: { label: string; onClick: () => void }) {
  return (
    <button type="button" className="quiet" aria-label={label} title={label} onClick={onClick}>
      ×
    </button>
  );
}
