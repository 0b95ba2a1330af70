// The money supply, and where it comes from and goes.
/* global SOURCES, make, distinct, eachStep, heading, plot, plotsOnOneScale, coloredTraces */
/* global balanceCharts, indexCharts */
/* exported CURRENCIES, moneySection */
"use strict";

/** The one that moves the most comes first. */
const CURRENCIES = distinct(SOURCES.flatMap((source) => [...source.about("sinks"), ...source.about("faucets")]
  .sort((a, b) => source.total(b) - source.total(a)).concat(source.about("supply")).map(({ place }) => place)));

/**
 * @param {Source} source
 * @param {string} currency
 * @returns {Trace[]}
 */
function flowTraces(source, currency) {
  return [...source.about("faucet"), ...source.about("sink")].filter(({ place }) => place === currency).map((flow) => {
    const faucet = flow.topic === "faucet";
    const shopLabel = `${faucet ? "selling" : "buying"} ${flow.part || "other items"}`;
    const otherLabel = flow.subject === "elsewhere" ? `${faucet ? "earned" : "spent"} elsewhere` : flow.subject;
    const trace = source.counts(flow, flow.subject === "shops" ? shopLabel : otherLabel);
    return { ...trace, values: trace.values.map((coins) => (faucet ? coins : -coins)) };
  });
}

/** @param {string} currency */
function moneyCharts(currency) {
  const supplies = SOURCES.map((source) => source.find("supply", "", currency));
  const supply = make("div", "card", heading("Money supply", `${currency} in players' wallets`), supplies.some(Boolean)
    ? plot(SOURCES.map((source, i) => source.trace(supplies[i])), { fromZero: true })
    : make("p", "note", "The journal has no wallets. If the game reports them as a stat, name it with " +
      "--wallet-stat."));
  if (SOURCES.some((source, i) => source.data.repriced && source.values(supplies[i]).some((coins) => coins < 0))) {
    supply.append(make("p", "note", "Re-priced players buy what they really bought, even where they could not have " +
      "paid for it. Below zero, they would have had to buy less."));
  }
  const flows = plotsOnOneScale(coloredTraces(SOURCES.map((source) => flowTraces(source, currency))));
  return make("div", "stack", make("div", "row", supply, ...flows.map((chart, i) => make("div", "card",
    heading(`Faucets and sinks ${eachStep()}`, `${currency}, in above the line and out below`, SOURCES[i]), chart))));
}

function moneySection() {
  const charts = CURRENCIES.flatMap((currency) => [moneyCharts(currency), ...balanceCharts(currency)]);
  return [...(charts.length > 0 ? charts : [make("p", "note", "No money moved.")]), ...indexCharts()];
}
