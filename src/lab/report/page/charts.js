// Charts over time, drawn by Chart.js.
/* global DAY, SOURCES, STYLE, make, figure, sum, distinct, marksOf, markPlugin */
/* exported GREY, plot, plotsOnOneScale, coloredTraces, replaceCharts, timeText */
"use strict";

const PALETTE = ["#2f9c85", "#8a63c9", "#d1605e", "#c9a227", "#4a9fd6", "#7fa83c", "#d673ae"];
const GREY = "#969ca6";
/** Sources are laid over each other from their starts, so dates only fit if those agree. */
const DATED = SOURCES.every(({ data }) => data.dated && data.start === SOURCES[0].data.start);

Chart.defaults.color = STYLE.getPropertyValue("--soft");
Chart.defaults.borderColor = STYLE.getPropertyValue("--line");
Chart.defaults.font.family = "system-ui, sans-serif";
Chart.defaults.font.size = 11;

/**
 * @param {Source} source
 * @param {number} day since its start
 */
function timeText(source, day) {
  if (!source.data.dated) return `day ${Math.floor(day)}`;
  return `${new Date(source.data.start + day * DAY).toISOString().slice(0, 16).replace("T", " ")} UTC`;
}

/** @param {number} day */
function tickText(day) {
  if (!DATED) return day === 0 ? "day 0" : figure(day);
  const time = new Date(SOURCES[0].data.start + day * DAY).toISOString();
  return SOURCES[0].days > 4 ? time.slice(5, 10) : time.slice(5, 16).replace("T", " ");
}

/**
 * @param {Trace} trace
 * @returns {import("chart.js").ChartDataset<"line" | "bar">[]}
 */
function datasetsFor({ source, label, color, values, shape = "line", band, step = source.data.step / DAY }) {
  /** @param {number[]} ys */
  const points = (ys) => ys.map((y, i) => ({ x: (i * step + Math.min((i + 1) * step, source.days)) / 2, y }));
  const common = { label, data: points(values), borderColor: color, backgroundColor: color };
  if (shape === "bars") {
    return [{ ...common, type: "bar", barPercentage: 0.9, categoryPercentage: 1 }];
  }
  const lone = values.map((y, i) => !isNaN(y) && isNaN(values[i - 1]) && isNaN(values[i + 1]));
  /** @type {import("chart.js").ChartDataset<"line">} */
  const line = { ...common, type: "line", showLine: shape !== "dots", borderWidth: shape === "line" ? 2 : 1,
    borderDash: shape === "dashes" ? [5, 4] : [], pointRadius: lone.map((alone) => (alone ? 2 : 0)) };
  if (shape === "dots") return [{ ...line, pointRadius: 1.8, backgroundColor: "transparent" }];
  return [line, ...(band || []).map((edge, i) => ({ type: /** @type {const} */ ("line"), label: "", data: points(edge),
    borderWidth: 0, pointRadius: 0, pointHoverRadius: 0, backgroundColor: `${color}30`, fill: i === 1 && "-1" }))];
}

/**
 * @param {Trace[]} traces
 * @param {{low?: boolean, fromZero?: boolean, range?: number[]}} options a low chart has no legend
 */
function plot(traces, { low = false, fromZero = false, range = [] } = {}) {
  const drawn = traces.filter((trace) => trace.values.some((value) => !isNaN(value)));
  if (drawn.length === 0) return make("p", "note", "Nothing to show.");
  const canvas = make("canvas", "");
  canvas.setAttribute("role", "img");
  canvas.setAttribute("aria-label", `A chart of ${drawn.map((trace) => trace.label).join(", ")}`);
  const frame = make("div", low ? "plot low" : "plot", canvas);
  const sources = distinct(drawn.map((trace) => trace.source));
  const marks = marksOf(sources);
  const stacked = drawn.every((trace) => trace.shape === "bars");
  const whole = drawn.every(({ values }) => values.every(Number.isInteger));
  const step = drawn[0].step || sources[0].lengths[0];
  /** @param {import("chart.js").TooltipItem<"line" | "bar">[]} items */
  const dayOf = (items) => (items.length > 0 ? Math.floor(items[0].parsed.x / step) * step : 0);
  new Chart(canvas, {
    type: "line",
    data: { datasets: drawn.flatMap(datasetsFor) },
    plugins: [markPlugin(marks, !low)],
    options: {
      animation: false,
      maintainAspectRatio: false,
      layout: { padding: { top: marks.length > 0 && !low ? 18 : 4 } },
      interaction: { mode: "nearest", axis: "x", intersect: false },
      scales: {
        x: { type: "linear", stacked, offset: false, min: 0, max: Math.max(...SOURCES.map(({ days }) => days)),
          grid: { display: false },
          ticks: { maxRotation: 0, maxTicksLimit: 10, align: "inner", callback: (day) => tickText(Number(day)) } },
        y: { stacked, beginAtZero: fromZero, suggestedMin: range[0], suggestedMax: range[1],
          afterFit: (axis) => void (axis.width = 56), // so that charts above each other line up
          ticks: { maxTicksLimit: 6, precision: whole ? 0 : undefined,
            callback: (value) => figure(Number(value), 1e5) } },
      },
      plugins: {
        legend: { display: !low, position: "bottom",
          labels: { boxWidth: 10, boxHeight: 10, filter: (entry) => entry.text !== "" } },
        tooltip: {
          filter: (item) => item.dataset.label !== "",
          callbacks: {
            title: (items) => timeText(sources[0], dayOf(items)),
            label: (item) => `${item.dataset.label}: ${figure(item.parsed.y)}`,
            footer: (items) => distinct(marks.filter(({ day }) => day >= dayOf(items) && day < dayOf(items) + step)
              .map(({ text }) => text)).slice(0, 5),
          },
        },
      },
    },
  });
  return frame;
}

/**
 * One chart for each source.
 * @param {Trace[][]} charts
 */
function plotsOnOneScale(charts) {
  const reach = charts.flatMap((traces) => (traces.some(({ shape }) => shape === "bars")
    ? traces[0].values.flatMap((_, i) => [Math.min, Math.max].map((pick) =>
      sum(traces.map(({ values }) => pick(values[i], 0)))))
    : traces.flatMap(({ values, band }) => (band ? band[1] : values)).filter(isFinite)));
  const range = [Math.min, Math.max].map((pick) => reach.reduce((a, b) => pick(a, b), 0));
  return charts.map((traces) => plot(traces, { range }));
}

/**
 * Gives each label one colour in all the charts. Past the palette, the smallest bars are added up as one.
 * @param {Trace[][]} charts
 * @returns {Trace[][]}
 */
function coloredTraces(charts) {
  /** @type {Map<string, number>} */
  const sizes = new Map();
  for (const { label, values } of charts.flat()) sizes.set(label, (sizes.get(label) || 0) + sum(values.map(Math.abs)));
  const labels = [...sizes].sort((a, b) => b[1] - a[1]).map(([label]) => label);
  const colors = new Map(labels.slice(0, PALETTE.length).map((label, i) => [label, PALETTE[i]]));
  return charts.map((traces) => {
    const minor = traces.filter(({ label, shape }) => shape === "bars" && !colors.has(label));
    const rest = [Math.max, Math.min].flatMap((pick, side) => {
      const values = minor.length > 0
        ? minor[0].values.map((_, i) => sum(minor.map((trace) => pick(trace.values[i], 0)))) : [];
      const label = side === 0 ? "others (+)" : "others (−)";
      return sum(values) === 0 ? [] : [{ ...minor[0], label, color: GREY, values }];
    });
    return traces.filter(({ label, shape }) => shape !== "bars" || colors.has(label))
      .map((trace) => ({ ...trace, color: colors.get(trace.label) || GREY })).concat(rest);
  });
}

/**
 * Chart.js keeps each chart alive until it is told otherwise.
 * @param {HTMLElement} holder
 * @param {Node[]} children
 */
function replaceCharts(holder, ...children) {
  holder.querySelectorAll("canvas").forEach((canvas) => {
    const chart = Chart.getChart(canvas);
    if (chart) chart.destroy();
  });
  holder.replaceChildren(...children);
}
