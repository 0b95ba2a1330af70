// The page's scripts are joined in one scope, in the order that ../CMakeLists.txt gives.

declare const Chart: typeof import("chart.js").Chart;

/** One a step, or one for every step. Null is no value. */
type Values = (number | null)[] | number | null;

/** What report.cpp writes. Numbers in tuples are places in `words` or `values`; times are milliseconds. */
interface PageData {
  title: string;
  sources: SourceData[];
  words: string[];
  values: Values[];
  license: string;
}

interface SourceData {
  name: string;
  detail: string;
  dated: boolean;
  repriced: boolean;
  start: number;
  end: number;
  step: number;
  items: [name: number, family: number, currency: number][];
  marks: { at: number; type: "mission" | "admin" | "shock"; text: string }[];
  /**
   * See Topic in ../../simulate/chronicle.hpp. The side is 0 for buy and 1 for sell. A database also has the topic
   * "balance", whose subjects are gap, mean, p10, median, p90, p99 and gini for each currency, and index for none.
   */
  series: [topic: number, subject: number, place: number, part: number, side: number, mean: number, low?: number, high?: number][];
  audit: Findings | null;
}

interface Findings {
  verdicts: [item: number, verdict: number, reason: number][];
  exploits: Exploit[];
  hauls: Exploit[];
  crossed: string[];
  /** A sentence for each item whose listings cross. */
  mispriced: string[];
  modifiers: [low: number, high: number];
}

interface Exploit {
  items: string[];
  profit: number;
  currency: string;
  duration: number;
  story: string[];
  fix: string[];
}

interface Series {
  topic: string;
  subject: string;
  place: string;
  part: string;
  side: number;
  mean: Values;
  low: Values;
  high: Values;
}

/** One line or set of bars. Its values are one a step of its source, with NaN for none. */
interface Trace {
  source: Source;
  label: string;
  color: string;
  values: number[];
  /** In days, if its values are not in its source's steps. */
  step?: number;
  shape?: "line" | "dashes" | "dots" | "bars";
  /** The lowest and highest over the seeds. */
  band?: [number[], number[]];
}

interface Column<Row> {
  heading: string;
  /** What is sorted, and searched if it is text. */
  value: (row: Row) => string | number;
  show?: (row: Row) => string | Node;
  /** Makes it a column of numbers. */
  format?: (value: number) => string;
  color?: string;
}

interface TableOptions<Row> {
  noun: string;
  /** The column to sort by at first. */
  sortBy?: number;
  pageSize?: number;
  tools?: Node[];
  onChoose?: (row: Row) => void;
}
