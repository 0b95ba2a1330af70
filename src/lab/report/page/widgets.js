// Elements, numbers and tables. Text only ever enters the page as text nodes.
/* global DAY, SOURCES, COUNTING_STEP */
/* exported byId, dot, figure, percent, change, lengthOfTime, eachStep, heading, named, chooser, table */
"use strict";

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {string} className
 * @param {(string | Node)[]} children
 */
function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

/** @param {string} id */
function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

const WHOLE = new Intl.NumberFormat("en", { maximumFractionDigits: 0 });
const SMALL = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const LARGE = new Intl.NumberFormat("en", { maximumSignificantDigits: 3, notation: "compact" });

/** @param {number} value written as "1.2M" from the size `shortFrom` on */
function figure(value, shortFrom = 1e6) {
  if (!isFinite(value)) return "–";
  const size = Math.abs(value);
  if (size >= 1e15) return value.toExponential(2);
  return (size >= shortFrom ? LARGE : size >= 100 ? WHOLE : SMALL).format(size < 1e-6 ? 0 : value);
}

/** @param {number} share */
function percent(share) {
  return isFinite(share) ? `${figure(Math.round(share * 1000) / 10)}%` : "–";
}

/** @param {number} ratio */
function change(ratio) {
  return (isFinite(ratio) && ratio >= 1.0005 ? "+" : "") + percent(ratio - 1);
}

/** @param {number} milliseconds */
function lengthOfTime(milliseconds) {
  if (milliseconds < 1000) return "no time";
  if (milliseconds >= 2 * DAY) return `${figure(milliseconds / DAY)} days`;
  return milliseconds >= 3600000 ? `${figure(milliseconds / 3600000)} h` : `${figure(milliseconds / 60000)} min`;
}

/** As "a day" or "every 6 hours". */
function eachStep() {
  const hours = COUNTING_STEP / 3600000;
  if (hours % 24 === 0) return hours === 24 ? "a day" : `every ${figure(hours / 24)} days`;
  return hours === 1 ? "an hour" : `every ${figure(hours)} hours`;
}

/** @param {string} color */
function dot(color) {
  const element = make("span", "dot");
  element.style.background = color;
  return element;
}

/**
 * @param {string} text
 * @param {Source} [source] named, if the page has two
 */
function heading(text, note = "", source) {
  if (!source || SOURCES.length === 1) return make("h3", "", text, make("small", "", note));
  return make("h3", "", dot(source.color), text, make("small", "", source.name));
}

/**
 * @param {string} name
 * @param {string} note
 */
function named(name, note) {
  return make("span", "", name, " ", make("small", "", note));
}

/**
 * @param {string} label
 * @param {string[]} choices
 * @param {(index: number) => void} onChange
 */
function chooser(label, choices, chosen = 0, onChange) {
  const select = make("select", "", ...choices.map((choice) => make("option", "", choice)));
  select.setAttribute("aria-label", label);
  select.selectedIndex = chosen;
  select.addEventListener("change", () => onChange(select.selectedIndex));
  return select;
}

const COLLATOR = new Intl.Collator("en", { numeric: true });

/**
 * Searched, sorted and shown a page at a time, so its size hardly matters.
 * @template Row
 * @param {Row[]} rows
 * @param {Column<Row>[]} columns
 * @param {TableOptions<Row>} options
 */
function table(rows, columns, { noun, sortBy = 0, pageSize = 10, tools = [], onChoose }) {
  const entries = rows.map((row) => {
    const cells = columns.map((column) => column.value(row));
    return { row, cells, text: cells.filter((cell) => typeof cell === "string").join("\n").toLowerCase() };
  });
  const search = Object.assign(make("input", ""), { type: "search", placeholder: `Search ${noun}` });
  search.setAttribute("aria-label", search.placeholder);
  const headers = columns.map((column) => make("th", column.format ? "number" : "",
    make("button", "", column.color ? dot(column.color) : "", column.heading)));
  const body = make("tbody", "");
  const count = make("span", "note");
  const back = make("button", "", "Previous");
  const forward = make("button", "", "Next");
  let found = entries;
  let first = 0;
  /** @type {Row | undefined} */
  let chosen;

  /** @param {Row} row */
  function choose(row) {
    chosen = row;
    [...body.children].forEach((line, i) => line.setAttribute("aria-current", String(found[first + i].row === row)));
    if (onChoose) onChoose(row);
  }

  /** @param {typeof entries[0]} entry */
  function lineFor({ row, cells }) {
    const line = make("tr", "", ...columns.map(({ show, format }, i) => make("td", format ? "number" : "",
      show ? show(row) : format ? format(Number(cells[i])) : String(cells[i]))));
    if (!onChoose) return line;
    line.tabIndex = 0;
    line.setAttribute("aria-current", String(row === chosen));
    line.addEventListener("click", () => choose(row));
    line.addEventListener("keydown", (event) => event.key === "Enter" && choose(row));
    return line;
  }

  /** @param {number} from */
  function turnTo(from) {
    first = from;
    const shown = found.slice(first, first + pageSize);
    body.replaceChildren(...shown.map(lineFor));
    count.textContent = shown.length === 0 ? `No ${noun}`
      : `${figure(first + 1)}–${figure(first + shown.length)} of ${figure(found.length)}`;
    back.disabled = first === 0;
    forward.disabled = first + pageSize >= found.length;
    back.hidden = forward.hidden = found.length <= pageSize;
  }

  function filter() {
    const words = search.value.toLowerCase().split(/\s+/);
    found = entries.filter((entry) => words.every((word) => entry.text.includes(word)));
    turnTo(0);
  }

  /** @param {number} index */
  function sort(index) {
    const before = headers[index].getAttribute("aria-sort");
    const sign = (before ? before === "ascending" : columns[index].format) ? -1 : 1;
    headers.forEach((header) => header.removeAttribute("aria-sort"));
    headers[index].setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    entries.sort(({ cells: { [index]: a } }, { cells: { [index]: b } }) => {
      if (typeof a === "string" || typeof b === "string") return sign * COLLATOR.compare(String(a), String(b));
      return isNaN(a) || isNaN(b) ? Number(isNaN(a)) - Number(isNaN(b)) : sign * (a - b);
    });
    filter();
  }

  headers.forEach((header, i) => header.addEventListener("click", () => sort(i)));
  search.addEventListener("input", filter);
  back.addEventListener("click", () => turnTo(first - pageSize));
  forward.addEventListener("click", () => turnTo(first + pageSize));
  sort(sortBy);
  if (onChoose && found.length > 0) choose(found[0].row);
  return make("div", "", make("div", "tools", search, ...tools),
    make("div", "scroll", make("table", "", make("thead", "", make("tr", "", ...headers)), body)),
    make("div", "tools pager", count, back, forward));
}
