// Who plays, and what they can afford.
/* global SOURCES, make, figure, distinct, heading, named, table, eachStep */
/* global plot, plotsOnOneScale, coloredTraces, replaceCharts */
/* exported cardsBySource, populationSection, affordabilitySection */
"use strict";

/**
 * A card for each source that has such series.
 * @param {string} title
 * @param {string} note
 * @param {(source: Source) => Trace[]} tracesOf
 */
function cardsBySource(title, note, tracesOf) {
  const charts = coloredTraces(SOURCES.map(tracesOf)).filter((traces) => traces.length > 0);
  // Two simulations of one scenario have the same players, and one chart says so.
  const drawings = charts.map((traces) => JSON.stringify(traces.map(({ label, values }) => [label, values])));
  if (charts.length === 2 && drawings[0] === drawings[1]) {
    return [make("div", "card", heading(title, "the same in both"), plot(charts[0], { fromZero: true }))];
  }
  return plotsOnOneScale(charts).map((chart, i) =>
    make("div", "card", heading(title, note, charts[i][0].source), chart));
}

function populationSection() {
  return make("div", "row",
    ...cardsBySource("Kinds of players", "who have not quit", (source) =>
      source.about("players").map((series) => source.trace(series, series.subject))),
    ...cardsBySource("Segments", "as the economy counts them", (source) =>
      source.about("segment").map((series) => source.trace(series, series.subject || "(online)"))),
    ...cardsBySource(`Missions completed ${eachStep()}`, "", (source) =>
      source.about("missions").map((series) => source.counts(series, series.subject))));
}

function affordabilitySection() {
  const all = SOURCES.flatMap((source) => source.about("hours_to_afford"));
  if (all.length === 0) {
    return make("p", "card note", "Hours of play to afford goods need players who log in, log out and earn.");
  }
  const families = [...new Map(all.map((series) => [`${series.subject}\0${series.place}`, series])).values()];
  const manyCurrencies = distinct(all.map(({ place }) => place)).length > 1;
  const kinds = distinct(all.map(({ part }) => part));
  /** @type {Column<Series>[]} */
  const hours = kinds.flatMap((kind) => SOURCES
    .filter((source) => source.about("hours_to_afford").some(({ part }) => part === kind))
    .map((source) => ({ heading: kind, color: SOURCES.length > 1 ? source.color : undefined, format: figure,
      value: ({ subject, place }) => source.average(source.find("hours_to_afford", subject, place, kind)) })));
  const detail = make("div", "row");
  /** @param {Series} family */
  const show = ({ subject, place }) => replaceCharts(detail, ...cardsBySource(subject, "hours of play", (source) =>
    source.about("hours_to_afford").filter((series) => series.subject === subject && series.place === place)
      .map((series) => source.trace(series, series.part))));
  const list = table(families, [
    { heading: "Family", value: (row) => row.subject,
      show: (row) => named(row.subject, manyCurrencies ? row.place : "") },
    ...hours], { noun: "families", sortBy: 1, pageSize: 6, onChoose: show });
  return make("div", "stack", make("div", "card stack",
    heading("Hours of play to afford a family's middle item", "at each group's own prices and earnings"), list),
  detail);
}
