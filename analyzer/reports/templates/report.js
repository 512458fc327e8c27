// Without this script every claim's evidence is listed, and the links still lead to it. It shows one at a time.
"use strict";
const narrow = matchMedia("(max-width: 59.99rem)");

// On a narrow screen the evidence moves to just below its claim. On a wide one it stands beside the answer.
function choose(id) {
  const evidence = document.getElementById(id);
  const run = evidence.closest("article");
  for (const one of run.querySelectorAll(".chosen")) {
    one.classList.remove("chosen");
    one.removeAttribute("aria-current");
  }
  for (const one of run.querySelectorAll(`[data-claim="${id}"]`)) one.classList.add("chosen");
  const chip = run.querySelector(`a[data-claim="${id}"]`);
  chip.setAttribute("aria-current", "true");
  evidence.classList.add("chosen");
  if (narrow.matches) {
    const block = chip.closest("table") || chip.closest("li, p, pre, h4, h5, h6");
    if (block.matches("li")) block.insertBefore(evidence, block.querySelector(":scope > ul, :scope > ol"));
    else block.after(evidence);
  } else {
    run.querySelector(".beside").append(evidence);
  }
  return evidence;
}

function reveal(id) {
  const target = document.getElementById(id);
  if (!target) return;
  if (target.matches(".evidence")) choose(id);
  for (let one = target; one; one = one.parentElement) if (one.matches("details")) one.open = true;
  target.scrollIntoView();
  (target.querySelector(":scope > summary") || target).focus({ preventScroll: true });
}

function chipBeside(run, step) {
  const chips = [...run.querySelectorAll("a[data-claim]")];
  return chips[chips.findIndex((chip) => chip.matches(".chosen")) + step];
}

document.addEventListener("click", (event) => {
  const link = event.target.closest("a");
  const claim = link ? link.closest("a[data-claim]") : event.target.closest("mark[data-claim]");
  if (claim) {
    event.preventDefault();
    const before = claim.getBoundingClientRect().top;
    const evidence = choose(claim.dataset.claim);
    scrollBy(0, claim.getBoundingClientRect().top - before); // Evidence that closes above must not move the claim.
    if (event.detail === 0) evidence.focus(); // The Enter key makes a click with no count.
    else if (!narrow.matches && evidence.getBoundingClientRect().top < 0) evidence.scrollIntoView();
  } else if (link && link.getAttribute("href").startsWith("#")) {
    reveal(link.hash.slice(1));
  }
});

document.addEventListener("keydown", (event) => {
  const place = event.target.closest("a[data-claim], .evidence");
  if (!place || event.altKey || event.ctrlKey || event.metaKey) return;
  const step = { j: 1, k: -1, Escape: 0 }[event.key];
  if (step === undefined) return;
  choose(place.dataset.claim || place.id);
  const chip = chipBeside(place.closest("article"), step);
  if (chip) {
    choose(chip.dataset.claim);
    chip.focus();
  }
});

function start() {
  for (const review of document.querySelectorAll(".review[data-first]")) {
    choose(review.querySelector(".evidence.chosen")?.id || review.dataset.first);
  }
}

document.documentElement.classList.add("scripted");
narrow.addEventListener("change", start);
addEventListener("hashchange", () => reveal(location.hash.slice(1)));
start();
reveal(location.hash.slice(1));
