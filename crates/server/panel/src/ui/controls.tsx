import { useRef, type ComponentProps, type ReactNode } from "react";
import { toggled, useShortcut } from "./hooks";

export function Field({ label, hint, children }: { label: string; hint?: string; children: ReactNode }) {
  return (
    <label className="field">
      <span>{label}</span>
      {children}
      {hint && <small className="muted">{hint}</small>}
    </label>
  );
}

type TextProps = Omit<ComponentProps<"input">, "onChange"> & {
  value: string | undefined;
  onChange: (text: string) => void;
};

export function Text({ value = "", onChange, ...rest }: TextProps) {
  return (
    <input
      spellCheck={false}
      autoComplete="off"
      value={value}
      onChange={({ target }) => onChange(target.value)}
      {...rest}
    />
  );
}

/** A screen's main filter, to which `/` leads. */
export function Search({ label, ...rest }: TextProps & { label: string }) {
  const input = useRef<HTMLInputElement>(null);
  useShortcut("/", () => input.current?.select());
  return <Text ref={input} type="search" className="grow" aria-label={label} placeholder={label} {...rest} />;
}

interface SelectProps<T> {
  label: string;
  options: readonly T[];
  value: T | undefined;
  onChange: (value: T) => void;
  /** What it shows without a value. */
  placeholder?: string;
  /** With it, having no value is a choice. */
  onClear?: () => void;
  disabled?: boolean;
  spell?: (option: T) => string;
}

export function Select<T extends string>({
  label,
  options,
  value,
  onChange,
  placeholder,
  onClear,
  disabled,
  spell = String,
}: SelectProps<T>) {
  const choose = (name: string) => {
    const chosen = options.find((option) => option === name);
    return chosen === undefined ? onClear?.() : onChange(chosen);
  };
  return (
    <select aria-label={label} value={value ?? ""} disabled={disabled} onChange={({ target }) => choose(target.value)}>
      {(onClear || value === undefined) && (
        <option value="" hidden={!onClear}>
          {placeholder ?? label}
        </option>
      )}
      {options.map((option) => (
        <option key={option} value={option}>
          {spell(option)}
        </option>
      ))}
    </select>
  );
}

export function Check({
  label,
  checked,
  onChange,
}: {
  label: string;
  checked: boolean;
  onChange: (checked: boolean) => void;
}) {
  return (
    <label className="check">
      <input type="checkbox" checked={checked} onChange={({ target }) => onChange(target.checked)} />
      {label}
    </label>
  );
}

interface ChecksProps<T> {
  legend: string;
  options: readonly T[];
  value: T[];
  onChange: (value: T[]) => void;
}

export function Checks<T extends string>({ legend, options, value, onChange }: ChecksProps<T>) {
  if (options.length === 0) return null;
  return (
    <fieldset className="row">
      <legend>{legend}</legend>
      {options.map((option) => (
        <Check
          key={option}
          label={option}
          checked={value.includes(option)}
          onChange={() => onChange(toggled(value, option))}
        />
      ))}
    </fieldset>
  );
}

export function Form({ onSubmit, ...rest }: Omit<ComponentProps<"form">, "onSubmit"> & { onSubmit: () => void }) {
  const submit = (event: { preventDefault: () => void }) => {
    event.preventDefault();
    onSubmit();
  };
  return <form onSubmit={submit} {...rest} />;
}
