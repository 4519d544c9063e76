import { asList, asNumber, asObject, asText, at, isObject, type Json } from "./json";

/** How one setting is edited. */
export type Control = { description?: string } & (
  | { type: "weight" | "probability" | "text" | "lines" }
  | { type: "integer"; least?: number; most?: number }
  | { type: "choices"; names: string[]; hasCount: boolean }
  | { type: "map"; values: Control }
  | { type: "record"; keys: string[] }
);

/** Reads the configuration's JSON Schema, from which all forms derive. */
export class Schema {
  constructor(private readonly root: unknown) {}

  /** The control for the setting at these keys, such as `nodes`, `IfStatement`, `test`. */
  control(...path: string[]): Control {
    return this.read(path.reduce((schema, key) => at(this.resolve(schema), "properties", key), at(this.root)));
  }

  keys(...path: string[]): string[] {
    const control = this.control(...path);
    return control.type === "record" ? control.keys : [];
  }

  private resolve(schema: Json | undefined): Json | undefined {
    const name = definitionOf(schema);
    return name ? at(this.root, "definitions", name) : schema;
  }

  private read(written: Json | undefined): Control {
    const description = asText(at(written, "description"));
    const name = definitionOf(written);
    if (name === "weight" || name === "probability") return { type: name, description };

    const { type, properties, additionalProperties, items, minimum, maximum } = asObject(this.resolve(written));
    if (type === "integer") return { type, description, least: asNumber(minimum), most: asNumber(maximum) };
    if (type === "string") return { type: "text", description };
    if (type === "array") return { type: "lines", description };
    if (Array.isArray(type)) {
      const names = asList(at(asList(at(items, "anyOf"))[0] ?? items, "enum")).flatMap((it) => asText(it) ?? []);
      return { type: "choices", description, names, hasCount: at(properties, "count") !== undefined };
    }
    if (isObject(additionalProperties)) return { type: "map", description, values: this.read(additionalProperties) };
    return { type: "record", description, keys: Object.keys(asObject(properties)) };
  }
}

function definitionOf(schema: Json | undefined): string | undefined {
  return asText(at(asList(at(schema, "allOf"))[0] ?? schema, "$ref"))
    ?.split("/")
    .at(-1);
}
