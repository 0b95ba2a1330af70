// The embedded data, and arithmetic on its series.
/* exported DAY, PAGE, SOURCES, COUNTING_STEP, sum, distinct */
"use strict";

const DAY = 86400000;

/** @type {PageData} */
const PAGE = JSON.parse(String(/** @type {Element} */ (document.getElementById("data")).textContent));

/** @param {number[]} values of which NaN counts as 0 */
function sum(values) {
  return values.reduce((total, value) => total + (value || 0), 0);
}

/**
 * @template T
 * @param {T[]} values
 */
function distinct(values) {
  return [...new Set(values)];
}

/** In milliseconds. Sources that share a chart must count over the same stretches of time. */
const COUNTING_STEP = Math.max(...PAGE.sources.map(({ step }) => step));

/**
 * Each step's length. The last may be short.
 * @param {number} whole
 * @param {number} step
 */
function lengthsOfSteps(whole, step) {
  return Array.from({ length: Math.ceil(whole / step - 1e-9) }, (_, i) => Math.min(step, whole - i * step));
}

/** A database or a simulation. */
class Source {
  /**
   * @param {SourceData} data
   * @param {string} color
   */
  constructor(data, color) {
    const { words, values } = PAGE;
    this.data = data;
    this.name = data.name;
    this.color = color;
    this.days = (data.end - data.start) / DAY;
    /** In days. */
    this.lengths = lengthsOfSteps(this.days, data.step / DAY);
    this.items = new Map(data.items.map(([name, family, currency]) =>
      [words[name], { family: words[family], currency: words[currency] }]));
    /** @type {Map<string, Series>} */
    this.byKey = new Map();
    /** @type {Map<string, Series[]>} */
    this.byTopic = new Map();
    for (const [topic, subject, place, part, side, mean, low = mean, high = mean] of data.series) {
      const series = { topic: words[topic], subject: words[subject], place: words[place], part: words[part], side,
        mean: values[mean], low: values[low], high: values[high] };
      this.byKey.set([series.topic, series.subject, series.place, series.part, side].join("\0"), series);
      if (!this.byTopic.has(series.topic)) this.byTopic.set(series.topic, []);
      this.about(series.topic).push(series);
    }
  }

  /** @param {string} topic */
  about(topic) {
    return this.byTopic.get(topic) || [];
  }

  /** @param {string} topic */
  find(topic, subject = "", place = "", part = "", side = 0) {
    return this.byKey.get([topic, subject, place, part, side].join("\0"));
  }

  /**
   * @param {Series | undefined} series
   * @param {"mean" | "low" | "high"} which
   */
  values(series, which = "mean") {
    const values = series ? series[which] : null;
    return this.lengths.map((_, i) => {
      const value = Array.isArray(values) ? values[i] : values;
      return value === null ? NaN : value;
    });
  }

  /**
   * The amounts in each COUNTING_STEP. A step of this source that straddles two is split between them.
   * @param {Series | undefined} series of amounts in each step
   * @param {"bars" | "line"} shape
   * @returns {Trace}
   */
  counts(series, label = this.name, shape = "bars") {
    const { start, end, step } = this.data;
    const values = lengthsOfSteps(end - start, COUNTING_STEP).map(() => 0);
    this.values(series).forEach((amount, i) => {
      const length = Math.min(step, end - start - i * step);
      const first = Math.floor((i * step) / COUNTING_STEP);
      const share = Math.min(((first + 1) * COUNTING_STEP - i * step) / length, 1);
      values[first] += (amount || 0) * share;
      if (share < 1) values[first + 1] += (amount || 0) * (1 - share);
    });
    return { source: this, label, color: this.color, values, shape, step: COUNTING_STEP / DAY };
  }

  /** @param {Series | undefined} series */
  total(series) {
    return series ? sum(this.values(series)) : 0;
  }

  /** @param {Series | undefined} series */
  average(series) {
    const values = this.values(series);
    const days = this.lengths.map((length, i) => (isNaN(values[i]) ? 0 : length));
    return sum(values.map((value, i) => value * days[i])) / sum(days);
  }

  /** @param {Series | undefined} series */
  last(series) {
    const known = this.values(series).filter((value) => !isNaN(value));
    return known.length > 0 ? known[known.length - 1] : NaN;
  }

  /**
   * A line, with the spread over the seeds if there is one.
   * @param {Series | undefined} series
   * @returns {Trace}
   */
  trace(series, label = this.name, color = this.color) {
    const trace = { source: this, label, color, values: this.values(series) };
    if (!series || series.low === series.high) return trace;
    return { ...trace, band: [this.values(series, "low"), this.values(series, "high")] };
  }
}

const SOURCES = PAGE.sources.map((data, i) => new Source(data, i === 0 ? "#3f7cc4" : "#d98a1f"));
