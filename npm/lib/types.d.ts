export type Kind = "boolean" | "integer" | "float" | "date" | "string";
export type Decorator = (target: object, key?: string | symbol, detail?: number | PropertyDescriptor) => void;

export interface Result {
  id: number;
  modeId: number;
  mode: string;
  instance?: any;
  args: any[];
  result: any;
  coverageHash: string;
  runCount: number;
  /** Calls a second. */
  speed: number;
  threw: boolean;
  bug?: "crash" | "hang" | "neverSettles" | "wrongType";
  /** It uses the clock, timers or randomness. */
  virtual: boolean;
  /** How its receiver and arguments were made. */
  call: any;
}

export interface Results {
  name: string;
  className?: string;
  namespaces: string[];
  file: string;
  /** Calls a millisecond. */
  avgSpeed: number;
  results: Result[];
}

/**
 * @param threads With 0, the results hold live objects.
 * @param maxTime Milliseconds for each function.
 * @param resultsOut Holds finds as they are made, and in the end the results.
 */
export function fuzz(
  folder: string,
  threads?: number,
  maxTime?: number,
  methods?: string | RegExp,
  classes?: string | RegExp,
  files?: string | RegExp,
  source?: string,
  dist?: string,
  verbose?: boolean,
  force?: boolean,
  resultsOut?: Results[],
): Promise<Results[]>;

export function fuzzArg(kind: Kind, dimension?: number, min?: number | Date, max?: number | Date): Decorator;
export function fuzzProp(kind: Kind, dimension?: number, min?: number | Date, max?: number | Date): Decorator;
export function fuzzArgType(typeName: string, dimension?: number): Decorator;
export function fuzzPropType(typeName: string, dimension?: number): Decorator;
export const fuzzMethod: Decorator;
export const fuzzSkipMethod: Decorator;
export const fuzzSkipArg: Decorator;
export const fuzzSkipProp: Decorator;
