// The audit's findings.
/* global PAGE, SOURCES, make, figure, lengthOfTime, heading, table */
/* exported auditSection, auditSummary */
"use strict";

/** @param {Findings} findings */
function auditSummary({ exploits }) {
  if (exploits.length === 0) return make("span", "proven_safe", "no exploit found");
  return make("span", "exploitable", `${figure(exploits.length)} exploit${exploits.length > 1 ? "s" : ""}`);
}

/** @param {string[]} items */
function someOf(items) {
  return items.slice(0, 3).join(", ") + (items.length > 3 ? ` and ${figure(items.length - 3)} more` : "");
}

/**
 * @param {Exploit} exploit
 * @param {boolean} haul
 */
function findingFor({ items, profit, currency, duration, story, fix }, haul) {
  return make("details", haul ? "finding haul" : "finding",
    make("summary", "", make("b", "", someOf(items)),
      `: ${haul ? "a haul makes " : ""}${figure(profit)} ${currency} in ${lengthOfTime(duration)}`),
    make("ol", "", ...story.map((move) => make("li", "", move))),
    fix.length > 0 ? make("div", "", "To close it:", make("pre", "", fix.join("\n"))) : "");
}

/** @param {Source} source */
function auditCard(source) {
  const findings = source.data.audit;
  if (!findings) return make("p", "card note", "This report was made without an audit.");
  const verdicts = findings.verdicts.map((places) => places.map((place) => PAGE.words[place]));
  const order = ["exploitable", "no_loop_found", "proven_safe"];
  /** @param {string} verdict */
  const spoken = (verdict) => verdict.replace(/_/g, " ");
  const counts = order.map((verdict) =>
    `${figure(verdicts.filter((row) => row[1] === verdict).length)} ${spoken(verdict)}`);
  const loops = [...findings.exploits.map((exploit) => ({ exploit, haul: false })),
    ...findings.hauls.map((exploit) => ({ exploit, haul: true }))];
  const shown = loops.slice(0, 10).map(({ exploit, haul }) => findingFor(exploit, haul));
  if (findings.exploits.length > 0) shown[0].open = true;
  return make("div", "card stack", heading(`Items: ${counts.join(", ")}`, "", source), ...shown,
    loops.length > shown.length
      ? make("p", "note", `“ducat audit” lists ${figure(loops.length - shown.length)} smaller loops too.`) : "",
    ...findings.mispriced.slice(0, 10).map((sentence) => make("p", "", `Mispriced listing of ${sentence}.`)),
    findings.mispriced.length > 10
      ? make("p", "note", `“ducat audit” lists ${figure(findings.mispriced.length - 10)} more of those.`) : "",
    findings.crossed.length > 0
      ? make("p", "", `Safe only because the guard holds them: ${someOf(findings.crossed)}. ` +
        "A shop pays more than one charges from the start, so look for a mistyped price.") : "",
    make("p", "note", `Modifiers from ${findings.modifiers.join(" to ")} were considered.`),
    table(verdicts, [
      { heading: "Item", value: (row) => row[0] },
      { heading: "Verdict", value: (row) => spoken(row[1]), show: (row) => make("span", row[1], spoken(row[1])) },
      { heading: "Why", value: (row) => row[2] },
    ], { noun: "verdicts", sortBy: 1, pageSize: 6 }));
}

function auditSection() {
  return make("div", "row", ...SOURCES.map(auditCard));
}
