import { useEffect, useEffectEvent, useRef } from "react";
import uPlot from "uplot";
import "uplot/dist/uPlot.min.css";
import { useScheme } from "../shell/theme";
import { duration } from "./format";
import { useSize } from "./hooks";

const HEIGHT = 130;
const TIME_STEPS = [
  1, 2, 5, 10, 30, 60, 120, 300, 600, 1800, 3600, 7200, 21_600, 43_200, 86_400, 604_800, 2_592_000, 31_536_000,
];
const COLOURS = ["--accent", "--violet"];

interface Props {
  /** In seconds of fuzzing, so that a pause leaves no gap. */
  times: number[];
  series: Record<string, (number | null | undefined)[]>;
  format: (value: number) => string;
}

/** A canvas cannot read the style sheet's variables. */
function resolve(variable: string, element: HTMLElement): string {
  element.style.color = `var(${variable})`;
  const { color } = getComputedStyle(element);
  element.style.color = "";
  return color;
}

function options({ series, format }: Props, element: HTMLElement): uPlot.Options {
  const grid = { stroke: resolve("--raised", element), width: 1 };
  const axis = { stroke: resolve("--muted", element), grid, ticks: { show: false }, font: "11px system-ui" };
  const value = (show: Props["format"]) => (_: uPlot, it: number | null) => (it === null ? "–" : show(it));
  const line = (label: string, index: number): uPlot.Series => {
    const stroke = resolve(COLOURS[index] ?? "--info", element);
    return { label, stroke, width: 1.5, spanGaps: true, points: { show: false }, value: value(format) };
  };
  return {
    width: element.clientWidth,
    height: HEIGHT,
    cursor: { y: false, sync: { key: "time" } },
    scales: { x: { time: false }, y: { range: (_, __, most) => [0, most * 1.05 || 1] } },
    axes: [
      { ...axis, size: 34, space: 80, incrs: TIME_STEPS, values: (_, ticks) => ticks.map(duration) },
      { ...axis, values: (_, ticks) => ticks.map(format) },
    ],
    series: [{ label: "After", value: value(duration) }, ...Object.keys(series).map(line)],
  };
}

export function Chart(props: Props) {
  const { measure, element, width } = useSize();
  const scheme = useScheme();
  const plot = useRef<uPlot>(null);
  const data: uPlot.AlignedData = [props.times, ...Object.values(props.series)];
  const create = useEffectEvent((parent: HTMLElement) => new uPlot(options(props, parent), data, parent));

  useEffect(() => {
    if (!element || width === 0) return;
    const created = (plot.current = create(element));
    return () => created.destroy();
  }, [element, width, scheme]);
  useEffect(() => plot.current?.setData(data));

  return <div ref={measure} className="chart" />;
}
