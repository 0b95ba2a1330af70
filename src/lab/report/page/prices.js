// The table of items, and the chosen one's price, volume and rules.
/* global SOURCES, GREY, make, figure, percent, change, distinct, eachStep, heading, named, chooser, table */
/* global plot, plotsOnOneScale, coloredTraces, replaceCharts */
/* exported pricesSection */
"use strict";

/** One side of one item in one market. */
class Listing {
  /**
   * @param {Source} source one that has it
   * @param {Series} price
   */
  constructor(source, { subject, place, side }) {
    this.item = subject;
    this.market = place;
    this.side = side;
    this.facts = source.items.get(subject) || { family: "", currency: "" };
    this.base = source.last(this.series(source, "base"));
  }

  /**
   * @param {Source} source
   * @param {string} topic
   */
  series(source, topic) {
    return source.find(topic, this.item, this.market, "", this.side);
  }

  /** @param {Source} source */
  average(source) {
    return source.average(this.series(source, "price"));
  }

  /** @param {Source} source */
  paid(source) {
    const units = source.total(this.series(source, "units"));
    return units > 0 ? source.total(this.series(source, "coins")) / units : NaN;
  }

  /** @param {Source} source */
  timeAtBounds(source) {
    return source.average(this.series(source, "held")) || 0;
  }
}

/**
 * @param {Listing} listing
 * @param {Source} source
 */
function noSharesNote(listing, source) {
  const paid = listing.paid(source);
  return make("p", "note", "No rule moved the price that a stranger is shown. Rules that depend on the player show " +
    `only in what was really paid${isNaN(paid) ? "" : `: ${figure(paid)} a unit on average`}.`);
}

/**
 * @param {Listing} listing
 * @param {boolean} manyMarkets
 */
function listingCharts(listing, manyMarkets) {
  const one = SOURCES.length === 1;
  const prices = SOURCES.flatMap((source) => {
    const coins = source.values(listing.series(source, "coins"));
    const paid = source.values(listing.series(source, "units")).map((units, i) => (units > 0 ? coins[i] / units : NaN));
    /** @type {Trace} */
    const dots = { ...source.trace(undefined, one ? "really paid" : `paid, ${source.name}`), values: paid };
    return [source.trace(listing.series(source, "price"), one ? "shown to a stranger" : source.name),
      { ...dots, shape: /** @type {const} */ ("dots") }];
  });
  const base = SOURCES[0].trace(listing.series(SOURCES[0], "base"), "base", GREY);
  const volumes = SOURCES.map((source) =>
    source.counts(listing.series(source, "units"), source.name, one ? "bars" : "line"));
  const shares = coloredTraces(SOURCES.map((source) => [...source.about("rule_share"), ...source.about("hold_share")]
    .filter(({ subject, place, side }) => subject === listing.item && place === listing.market && side === listing.side)
    .map((series) => ({ ...source.trace(series, series.topic === "rule_share" ? series.part : `(${series.part})`),
      shape: "bars" }))));
  const bounds = SOURCES.map((source) => percent(listing.timeAtBounds(source))).join(" and ");
  return [
    make("div", "card",
      heading(listing.item + (manyMarkets ? ` in ${listing.market}` : ""),
        `${listing.facts.currency} for one unit; at a bound ${bounds} of the time`),
      plot([...prices, { ...base, shape: "dashes" }]),
      heading(`Units ${listing.side === 0 ? "bought" : "sold"} ${eachStep()}`),
      plot(volumes, { low: true, fromZero: true })),
    make("div", "row", ...plotsOnOneScale(shares).map((chart, i) => make("div", "card",
      heading("Each rule's share", `${listing.facts.currency} above or below base, for a stranger`, SOURCES[i]),
      shares[i].length > 0 ? chart : noSharesNote(listing, SOURCES[i])))),
  ];
}

/**
 * @param {boolean} manyMarkets
 * @returns {Column<Listing>[]}
 */
function listingColumns(manyMarkets) {
  const [first, second] = SOURCES;
  /** @param {Listing} listing */
  const note = ({ facts, market }) => [facts.family, manyMarkets ? market : ""].filter(Boolean).join(", ");
  /** @type {Column<Listing>[]} */
  const averages = SOURCES.map((source) => ({ heading: "Shown", color: second && source.color,
    value: (row) => row.average(source), format: figure }));
  /** @type {Column<Listing>[]} */
  const remarks = second
    ? [{ heading: "Change", value: (row) => row.average(second) / row.average(first), format: change }]
    : [{ heading: "On base", value: (row) => row.average(first) / row.base, format: change },
      { heading: "At bounds", value: (row) => row.timeAtBounds(first), format: percent }];
  return [
    { heading: "Item", value: (row) => `${row.item} ${note(row)}`, show: (row) => named(row.item, note(row)) },
    { heading: "Base", value: (row) => row.base, format: figure },
    ...averages,
    ...remarks,
    ...SOURCES.map((source) => ({ heading: "Paid", color: second && source.color, format: figure,
      value: (/** @type {Listing} */ row) => row.paid(source) })),
    { heading: "Traded", color: second && first.color, format: figure,
      value: (row) => first.total(row.series(first, "coins")) },
  ];
}

function pricesSection() {
  const manyMarkets = distinct(SOURCES.flatMap((source) => source.about("price").map(({ place }) => place))).length > 1;
  const list = make("div", "card");
  const detail = make("div", "stack");
  /** @param {number} side */
  function show(side) {
    const listings = SOURCES.flatMap((source, i) => source.about("price")
      .filter((price) => price.side === side &&
        (i === 0 || !SOURCES[0].find("price", price.subject, price.place, "", side)))
      .map((price) => new Listing(source, price)));
    const columns = listingColumns(manyMarkets);
    replaceCharts(detail);
    list.replaceChildren(table(listings, columns, { noun: "items", sortBy: columns.length - 1, pageSize: 17,
      tools: [chooser("Side", ["Players buy", "Players sell"], side, show)],
      onChoose: (listing) => replaceCharts(detail, ...listingCharts(listing, manyMarkets)) }),
    make("p", "note", "Shown: a stranger's average price. Paid: what a unit really came to, with each player's own " +
      "rules. Traded: coins in all."));
  }
  show(SOURCES.some((source) => source.about("price").some(({ side }) => side === 0)) ? 0 : 1);
  return make("div", "split", list, detail);
}
