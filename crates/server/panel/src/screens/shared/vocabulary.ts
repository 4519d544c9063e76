import { useMemo } from "react";
import { useRead } from "../../api/hooks";
import { asObject, at, type JsonObject } from "../../forms/json";
import { Schema } from "../../forms/schema";

/** All that the panel knows about nodes and settings. It comes from the server. */
export interface Vocabulary {
  schema: Schema;
  defaults: JsonObject;
  /** The schema's other names under `nodes` are groups. */
  kinds: string[];
}

export function useVocabulary() {
  const schema = useRead("get_config_schema", {}, { once: true });
  const defaults = useRead("get_config_defaults", {}, { once: true });
  const data = useMemo((): Vocabulary | undefined => {
    if (!schema.data || !defaults.data) return undefined;
    const kinds = Object.keys(asObject(at(defaults.data, "nodes")));
    return { schema: new Schema(schema.data), defaults: asObject(defaults.data), kinds };
  }, [schema.data, defaults.data]);
  return { data, error: schema.error ?? defaults.error };
}
