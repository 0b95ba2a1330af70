// What the tests' scripts use to read a report and act on it.
/* exported probe, texts, click, search, chartValues, drawnTexts */
"use strict";

/** @type {string[]} */
const probeErrors = [];
addEventListener("error", (event) => probeErrors.push(event.message));
addEventListener("securitypolicyviolation", (event) => probeErrors.push(`blocked ${event.blockedURI}`));

/**
 * Once the page has loaded, replaces it with the look's result as JSON.
 * @param {() => object} look
 */
function probe(look) {
  addEventListener("load", () => {
    let found = {};
    try {
      found = look();
    } catch (error) {
      probeErrors.push(String(error));
    }
    document.body.textContent = JSON.stringify({ errors: probeErrors.join("; "), found })
      .replace(/[<>&\u00a0]/g, (letter) => `\\u${letter.charCodeAt(0).toString(16).padStart(4, "0")}`);
  });
}

/** @param {string} selector */
function texts(selector) {
  return [...document.querySelectorAll(selector)].map((element) => String(element.textContent).trim()).join("|");
}

/** @param {string} selector */
function click(selector) {
  /** @type {HTMLElement} */ (document.querySelector(selector)).click();
}

/**
 * @param {string} section
 * @param {string} words
 */
function search(section, words) {
  const input = /** @type {HTMLInputElement} */ (document.querySelector(`${section} input`));
  input.value = words;
  input.dispatchEvent(new Event("input"));
}

/**
 * What the section's charts draw under that label.
 * @param {string} section
 * @param {string} label
 */
function chartValues(section, label) {
  return [...document.querySelectorAll(`${section} canvas`)]
    .map((canvas) => Chart.getChart(/** @type {HTMLCanvasElement} */ (canvas)))
    .flatMap((chart) => (chart ? chart.data.datasets : []))
    .filter((dataset) => dataset.label === label)
    .flatMap((dataset) => dataset.data.map((point) => Object(point).y));
}

/**
 * What the section's first chart writes on its canvas.
 * @param {string} section
 */
function drawnTexts(section) {
  const chart = Chart.getChart(/** @type {HTMLCanvasElement} */ (document.querySelector(`${section} canvas`)));
  /** @type {string[]} */
  const written = [];
  if (!chart) return "";
  chart.ctx.fillText = (text) => void written.push(text);
  chart.draw();
  return written.join("|");
}
