const whole = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const short = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 3 });
const rough = new Intl.NumberFormat("en", {
  maximumFractionDigits: 0,
  maximumSignificantDigits: 2,
  roundingPriority: "morePrecision",
});
const percentage = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 1 });

export const count = (value: number) => whole.format(value);
export const compact = (value: number) => short.format(value);
export const percent = (share: number) => percentage.format(share);
export const share = (part: number, all: number) => (all > 0 ? part / all : 0);
export const plural = (amount: number, noun: string) => `${count(amount)} ${noun}${amount === 1 ? "" : "s"}`;
export const words = (name: string) => name.replaceAll("_", " ");
export const shortId = (id: string) => id.slice(0, 8);

export const UNITS = [
  ["d", 86_400],
  ["h", 3600],
  ["min", 60],
] as const;

export function duration(seconds: number): string {
  const [unit, size] =
    UNITS.find(([, size]) => seconds >= 2 * size) ?? (seconds > 0 && seconds < 1 ? ["ms", 0.001] : ["s", 1]);
  return `${rough.format(seconds / size)} ${unit}`;
}

/** Spells out the characters that would be invisible, or would reorder the text around them. */
export function visible(text: string): string {
  const escape = (character: string) => `\\u{${character.charCodeAt(0).toString(16)}}`;
  return text.replaceAll("\r\n", "\n").replace(/(?![\t\n])[\p{Cc}\p{Bidi_Control}]/gu, escape);
}
