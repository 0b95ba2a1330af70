// Puts the page together.
/* global DAY, PAGE, SOURCES, CURRENCIES, make, byId, dot, figure, percent, change, sum, lengthOfTime */
/* global table, timeText, markLegend */
/* global pricesSection, moneySection, populationSection, affordabilitySection, auditSection, auditSummary */
"use strict";

/**
 * @param {string} title
 * @param {(source: Source) => string | Node} valueOf
 * @param {(source: Source) => string} noteOn
 */
function tile(title, valueOf, noteOn = () => "") {
  const notes = SOURCES.map(noteOn);
  const shared = notes.every((note) => note === notes[0]);
  return make("div", "card", make("h3", "", title),
    ...SOURCES.map((source, i) => make("p", "", SOURCES.length > 1 ? dot(source.color) : "", valueOf(source), " ",
      shared ? "" : make("small", "", notes[i]))),
    shared ? make("div", "note", notes[0]) : "");
}

/**
 * A journal does not say who has quit.
 * @param {Source} source
 */
function whoCounts(source) {
  return source.data.dated ? "ever seen" : "still playing";
}

/**
 * @param {Source} source
 * @param {number} supply
 */
function supplyNote(source, supply) {
  if (isNaN(supply)) return "";
  return source.data.repriced && supply < 0 ? "overspent; see Money" : `held by all ${whoCounts(source)}`;
}

/**
 * What players paid, over what the same units come to at base prices.
 * @param {Source} source
 * @param {string} currency
 */
function paidOverBase(source, currency) {
  const bought = source.about("units").filter(({ subject, side }) =>
    side === 0 && (source.items.get(subject) || {}).currency === currency);
  const atBase = bought.map((units) => {
    const series = source.find("base", units.subject, units.place);
    const bases = source.values(series);
    const usual = source.last(series);
    return sum(source.values(units).map((count, i) => count * (isNaN(bases[i]) ? usual : bases[i])));
  });
  return sum(bought.map(({ subject, place }) => source.total(source.find("coins", subject, place)))) / sum(atBase);
}

function tiles() {
  const [currency = "money"] = CURRENCIES;
  /** @param {Source} source */
  const supply = (source) => source.last(source.find("supply", "", currency));
  return [
    tile(`Supply of ${currency} at the end`, (source) => figure(supply(source)),
      (source) => supplyNote(source, supply(source))),
    tile("Sinks as a share of faucets", (source) =>
      percent(source.total(source.find("sinks", "", currency)) / source.total(source.find("faucets", "", currency)))),
    tile("Prices paid, against base", (source) => change(paidOverBase(source, currency))),
    tile("Players at the end", (source) => figure(Math.round(source.data.dated
      ? source.last(source.find("segment", "all")) : sum(source.about("players").map((kind) => source.last(kind))))),
    whoCounts),
    tile("Audit", ({ data }) => (data.audit ? auditSummary(data.audit) : "–")),
  ];
}

function eventsSection() {
  const marks = SOURCES.flatMap((source) => source.data.marks.map((mark) => ({ source, ...mark })));
  if (marks.length === 0) return make("p", "card note", "No missions, shocks or changes by operators.");
  return make("div", "card", table(marks, [
    { heading: "When", value: ({ source, at }) => timeText(source, (at - source.data.start) / DAY) },
    { heading: "Where", value: ({ source }) => source.name },
    { heading: "Type", value: ({ type }) => type },
    { heading: "What", value: ({ text }) => text },
  ], { noun: "events" }));
}

document.title = `${PAGE.title} – ducat report`;
byId("title").append(PAGE.title);
byId("license").append(PAGE.license);
byId("sources").append(...SOURCES.map((source) => make("li", "", dot(source.color), make("b", "", source.name), " ",
  make("small", "", `${source.data.detail}; ${lengthOfTime(source.days * DAY)}` +
    (source.data.dated ? ` from ${timeText(source, 0)}` : "")))));
byId("tiles").append(...tiles());
byId("legend").append(...markLegend());
byId("prices").append(pricesSection());
byId("money").append(...moneySection());
byId("population").append(populationSection());
byId("affordability").append(affordabilitySection());
byId("audit").append(auditSection());
byId("events").append(eventsSection());
