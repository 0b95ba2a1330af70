// What a database knows of wallets and of trade between players.
/* global make, eachStep, cardsBySource */
/* exported balanceCharts, indexCharts */
"use strict";

const WEALTH = [["p10", "10th percentile"], ["median", "median"], ["mean", "mean"], ["p90", "90th percentile"],
  ["p99", "99th percentile"]];

/**
 * @param {string} currency
 * @param {string[][]} figures each a subject and its label
 * @returns {(source: Source) => Trace[]}
 */
function balanceTraces(currency, figures) {
  return (source) => figures.flatMap(([subject, label]) => {
    const series = source.find("balance", subject, currency);
    if (!series) return [];
    return subject === "gap" ? source.counts(series, label) : source.trace(series, label);
  });
}

/** @param {HTMLElement[]} cards */
function rowIfAny(cards) {
  return cards.length > 0 ? [make("div", "row", ...cards)] : [];
}

/** @param {string} currency */
function balanceCharts(currency) {
  return rowIfAny([
    ...cardsBySource(`Unexplained gap ${eachStep()}`, `${currency} that wallets gained beyond the known flows`,
      balanceTraces(currency, [["gap", "gap"]])),
    ...cardsBySource("Spread of wealth", `${currency} in a wallet`, balanceTraces(currency, WEALTH)),
    ...cardsBySource("Inequality", `of ${currency}: 0 if all have the same, 1 if one has all`,
      balanceTraces(currency, [["gini", "Gini coefficient"]])),
  ]);
}

function indexCharts() {
  return rowIfAny(cardsBySource("Prices between players", "100 at each item's first price",
    balanceTraces("", [["index", "index"]])));
}
