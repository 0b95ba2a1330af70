// Operators' changes, shocks and missions, as lines across the charts.
/* global DAY, SOURCES, make */
/* exported STYLE, marksOf, markPlugin, markLegend */
"use strict";

const STYLE = getComputedStyle(document.documentElement);

/** Where there is no room for every label, the earlier types get theirs. */
const MARK_TYPES = [
  { type: "admin", color: "--bad", meaning: "an operator's change" },
  { type: "shock", color: "--soft", meaning: "a shock in the scenario" },
  { type: "mission", color: "--good", meaning: "a mission's first completion" },
];

/** @param {Source[]} sources */
function marksOf(sources) {
  return MARK_TYPES.flatMap(({ type, color }) => sources.flatMap(({ data }) => data.marks
    .filter((mark) => mark.type === type).map(({ at, text }) => ({ day: (at - data.start) / DAY, color, text })))
    .sort((a, b) => a.day - b.day));
}

function markLegend() {
  return MARK_TYPES.filter(({ type }) => SOURCES.some(({ data }) => data.marks.some((mark) => mark.type === type)))
    .map(({ color, meaning }) => {
      const entry = make("small", "mark", meaning);
      entry.style.color = `var(${color})`;
      return entry;
    });
}

/**
 * A dashed line at each mark, with its text where there is room.
 * @param {ReturnType<typeof marksOf>} marks
 * @param {boolean} labelled
 * @returns {import("chart.js").Plugin}
 */
function markPlugin(marks, labelled) {
  return {
    id: "marks",
    afterDatasetsDraw({ ctx, chartArea, scales }) {
      const drawn = new Set();
      /** @type {{left: number, right: number}[]} */
      const taken = [];
      ctx.save();
      ctx.setLineDash([3, 3]);
      ctx.textBaseline = "bottom";
      ctx.font = "11px system-ui, sans-serif";
      for (const { day, color, text } of marks) {
        const x = Math.round(scales.x.getPixelForValue(day)) + 0.5;
        if (drawn.has(x)) continue;
        drawn.add(x);
        ctx.strokeStyle = ctx.fillStyle = STYLE.getPropertyValue(color);
        ctx.beginPath();
        ctx.moveTo(x, chartArea.top - (labelled ? 3 : 0));
        ctx.lineTo(x, chartArea.bottom);
        ctx.stroke();
        const label = text.length > 32 ? `${text.slice(0, 31)}…` : text;
        const width = ctx.measureText(label).width;
        const left = Math.min(x - 3, chartArea.right - width);
        const right = left + width + 10;
        if (!labelled || taken.some((other) => left < other.right && other.left < right)) continue;
        ctx.fillText(label, left, chartArea.top - 4);
        taken.push({ left, right });
      }
      ctx.restore();
    },
  };
}
