// Sorts and filters the table of runs. Only the rows that are shown stay in the document, in the order that they are
// shown in, so the Tab key follows the sort and ten thousand runs stay quick. The view is kept in the address.
"use strict";

const ROWS_A_STEP = 100;
const section = document.getElementById("every");
const body = document.querySelector("#runs tbody");
const controls = [...document.querySelectorAll("#filters [name]")];
const [count, clear, more] = ["count", "clear", "more"].map((id) => document.getElementById(id));
const byName = new Intl.Collator(undefined, { numeric: true }).compare;

const runs = [...body.rows].map((row) => {
  const { marks, sorts, session } = JSON.parse(row.dataset.run);
  const opener = row.querySelector("a, summary");
  const [name, cost] = [".name", ".cost"].map((cell) => row.querySelector(cell).textContent);
  const why = (row.querySelector("summary") ?? row.querySelector(".why")).textContent;
  const words = [name, why, session, ...Object.values(marks).flat()];
  sorts.name = name;
  return { row, opener, marks, sorts, cost, text: words.join(" ").toLowerCase() };
});

let view = new URLSearchParams();
let matching = runs;

// A name is best read from A to Z, and a figure from the greatest down.
const order = () => (Object.hasOwn(runs[0].sorts, view.get("sort")) ? view.get("sort") : "worst");
const isAscending = () => (order() === "name") !== view.has("reverse");
const rowsShown = () => Math.max(Number(view.get("rows")) || 0, ROWS_A_STEP);

function comparison() {
  const [key, direction] = [order(), isAscending() ? 1 : -1];
  return (first, second) => {
    const [one, other] = [first.sorts[key], second.sorts[key]];
    if (one === null || other === null) return (one === null) - (other === null); // The unknown always come last.
    return direction * (key === "name" ? byName(one, other) : one - other);
  };
}

function totalCost() {
  const known = matching.filter((run) => run.sorts.cost !== null);
  if (!known.length) return "";
  const sum = known.reduce((total, run) => total + run.sorts.cost, 0);
  const isFloor = known.length < matching.length || known.some((run) => run.cost.includes("+"));
  const isEstimate = known.some((run) => run.cost.includes("est."));
  const digits = sum && sum < 0.1 ? 4 : 2;
  const dollars = sum.toLocaleString("en-US", { minimumFractionDigits: digits, maximumFractionDigits: digits });
  return `, $${dollars}${isFloor ? "+" : ""}${isEstimate ? " est." : ""}`;
}

function draw() {
  const words = (view.get("search") ?? "").toLowerCase().split(/\s+/);
  const filters = Object.keys(runs[0].marks).filter((name) => view.get(name));
  matching = runs
    .filter((run) => filters.every((name) => run.marks[name].includes(view.get(name))))
    .filter((run) => words.every((word) => run.text.includes(word)))
    .sort(comparison());
  const shown = document.createDocumentFragment();
  body.replaceChildren();
  for (const { row } of matching.slice(0, rowsShown())) {
    row.hidden = false;
    shown.append(row);
  }
  body.append(shown);

  const all = `${runs.length} ${runs.length === 1 ? "run" : "runs"}`;
  const share = matching.length < runs.length ? `${matching.length} of ${all}` : all;
  count.textContent = matching.length ? share + totalCost() : "No runs match.";
  clear.hidden = !filters.length && !view.get("search");
  more.hidden = matching.length <= rowsShown();
  more.textContent = `Show more (${matching.length - rowsShown()} left)`;
  for (const button of section.querySelectorAll("[data-order]")) {
    const direction = isAscending() ? "ascending" : "descending";
    if (button.dataset.order === order()) button.parentNode.setAttribute("aria-sort", direction);
    else button.parentNode.removeAttribute("aria-sort");
  }
}

function change(values) {
  for (const [name, value] of Object.entries({ rows: "", ...values })) {
    if (value) view.set(name, value);
    else view.delete(name);
  }
  draw();
  if (!values.rows && section.getBoundingClientRect().top < 0) section.scrollIntoView();
  history.replaceState(null, "", `#${view}`);
}

function show(address) {
  view = new URLSearchParams(address);
  for (const control of controls) control.value = view.get(control.name) ?? "";
  draw();
}

// A viewer of CI artifacts may forbid storage. The way back then simply leads to the top of the page.
function withStorage(use) {
  try {
    return use(sessionStorage, `stream-audit ${location.pathname}`);
  } catch {
    return null;
  }
}

function comeBack() {
  const left = withStorage((storage, key) => JSON.parse(storage.getItem(key)));
  show(left?.view ?? "");
  history.replaceState(null, "", `#${view}`);
  const link = [...(left?.inTable ? body : document).querySelectorAll("a")].find((one) => one.href === left?.link);
  link?.scrollIntoView({ block: "center" });
  link?.focus();
}

function openRun(run) {
  const rank = runs.indexOf(run) + 1;
  show(rank > ROWS_A_STEP ? `rows=${rank}` : "");
  run.row.querySelector("details")?.setAttribute("open", "");
  run.row.scrollIntoView();
  run.opener.focus();
}

function followAddress(event) {
  const address = location.hash.slice(1);
  const run = runs.find((one) => one.row.id === address);
  if (run) return openRun(run);
  if (address === "back") return comeBack();
  show(address);
  if (event && address) section.scrollIntoView();
}

for (const control of controls) control.addEventListener("input", () => change({ [control.name]: control.value }));
clear.addEventListener("click", () => {
  change(Object.fromEntries(["search", ...Object.keys(runs[0].marks)].map((name) => [name, ""])));
  show(view);
  controls[0].focus();
});
more.addEventListener("click", () => {
  const next = matching[rowsShown()];
  change({ rows: rowsShown() * 2 });
  next.opener.focus();
});
document.addEventListener("click", ({ target }) => {
  const chosen = target.dataset.order;
  if (chosen) change({ sort: chosen, reverse: chosen === order() && !view.has("reverse") ? "1" : "" });
  if (target.href) {
    const left = { view: String(view), link: target.href, inTable: body.contains(target) };
    withStorage((storage, key) => storage.setItem(key, JSON.stringify(left)));
  }
});
addEventListener("hashchange", followAddress);
document.getElementById("filters").hidden = false;
followAddress();
