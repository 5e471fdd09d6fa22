"use strict";
// What a page with a list has in common: the address, the search, and the keyboard.
// The address holds the whole view, so a link or Back shows the same one.

const byId = (id) => document.getElementById(id);
const search = byId("search");
const main = document.querySelector("main");

const number = (value) => value.toLocaleString("en");
const counted = (value, noun) => `${number(value)} ${noun}${value === 1 ? "" : "s"}`;
const currentView = () => new URLSearchParams(location.hash.slice(1));

/** Characters that steer or hide text, or that a font draws as a blank. */
const INVISIBLE = /((?![ \n\t])[\p{Cc}\p{Cf}\p{Cs}\p{Z}\p{Default_Ignorable_Code_Point}\u2800\ufffe\uffff])/gu;
const codeOf = (character, digits) => character.codePointAt(0).toString(16).toUpperCase().padStart(digits, "0");
const visible = (text) => text.replace(INVISIBLE, (character) => `\\u{${codeOf(character, 4)}}`);

/** Case, spacing, and the marks that only part words don't count in a search. */
const plain = (text) => text.toLowerCase().replace(/[\s,;_"“”]+/g, " ");

/** Each quoted phrase, and each other word without the punctuation around it. */
function searchTerms(view) {
  const parts = (view.get("q") ?? "").split(/["“”]/).map(plain);
  const words = (part) => part.split(" ").map((word) => word.replace(/^['‘(]+|['’).:!?]+$/g, "") || word);
  return parts.flatMap((part, index) => (index % 2 ? [part.trim()] : words(part))).filter(Boolean);
}

/** The page's own function. It draws a view, and returns its `status` and the `unknown` entries of its address. */
let drawView;
/** How many items each cut list shows, by the list's key. */
let unfolded = {};
/** Whether the last change was a keystroke in the search. A run of them is one step for Back. */
let isTyping = false;

/** An element keeps its `data-key` when it is drawn again, so that the focus can find it. */
const keyOf = (element) => element?.dataset.key ?? element?.id;
const withKey = (key) => key && (byId(key) ?? document.querySelector(`[data-key="${CSS.escape(key)}"]`));

function draw() {
  const view = currentView();
  const focused = document.activeElement;
  const chart = focused?.closest("[role=toolbar]");
  if (search.value !== (view.get("q") ?? "")) search.value = view.get("q") ?? "";
  const { status, unknown } = drawView(view);
  byId("shown").textContent = visible(status);
  byId("to-list").textContent = visible(`Show ${status.split(" · ")[0]}`);
  byId("clear").hidden = [...view.keys()].every((key) => key === "open");
  byId("unknown").hidden = unknown.length === 0;
  const names = unknown.map(([key, value]) => (value ? `${key} = ${value}` : key)).join(", ");
  byId("unknown").textContent = visible(`The address names what this report doesn't have: ${names}.`);
  if (focused && (!focused.isConnected || focused.hidden)) {
    const next = withKey(keyOf(focused)) ?? chart?.querySelector("button");
    (next && !next.hidden ? next : byId("shown")).focus({ preventScroll: true });
  }
  document.querySelectorAll("[role=toolbar]").forEach(keepOneStop);
}

/** Notes where the reader is, for Back. */
function keepPlace(focused = document.activeElement) {
  const place = { key: keyOf(focused), top: scrollY, filtersTop: byId("filters").scrollTop, isOpen: areFiltersOpen(), unfolded };
  history.replaceState(place, "");
}

/** Draws the view that the address has come to hold, at the place where the reader left it. */
function arrive() {
  const place = history.state;
  isTyping = false;
  unfolded = place?.unfolded ?? {};
  setFiltersOpen(place?.isOpen ?? false);
  draw();
  if (!place) return document.dispatchEvent(new Event("fresh-view"));
  withKey(place.key)?.focus({ preventScroll: true });
  byId("filters").scrollTop = place.filtersTop;
  scrollTo(0, place.top);
}

/** Changes the address, and makes no step for Back. */
function amend(view) {
  history.replaceState(history.state, "", `#${view}`);
}

/** Shows another view, as a step for Back. */
function visit(view, byTyping = false) {
  if (byTyping && isTyping) {
    amend(view);
  } else {
    keepPlace();
    history.pushState(null, "", `#${view}`);
  }
  isTyping = byTyping;
  draw();
  if (main.getBoundingClientRect().top < 0 && !areFiltersOpen()) main.scrollIntoView();
  keepPlace();
}

/** On a narrow screen the filters are put away, since they would push the list out of sight. */
const areFiltersOpen = () => main.classList.contains("filtering");
function setFiltersOpen(isOpen) {
  main.classList.toggle("filtering", isOpen && matchMedia("(max-width: 56rem)").matches);
  byId("to-filters").setAttribute("aria-pressed", areFiltersOpen());
}

function goToFilters() {
  if (areFiltersOpen()) return setFiltersOpen(false);
  setFiltersOpen(true);
  byId("filters").querySelector("button").focus();
}

function goToList() {
  if (areFiltersOpen()) {
    setFiltersOpen(false);
    main.scrollIntoView();
  }
  (byId("list").querySelector("tr:not([hidden]) a, .finding > summary") ?? byId("shown")).focus();
}

/** A chart is one stop for Tab, however many bars it has. */
function keepOneStop(chart) {
  const buttons = [...chart.querySelectorAll("button")];
  const stop = buttons.find((button) => button === document.activeElement) ?? buttons[0];
  for (const button of buttons) button.tabIndex = button === stop ? 0 : -1;
}

/** Left and right visit each button of a chart. Up and down skip those at a bar's side. */
function moveInChart(chart, event) {
  const buttons = [...chart.querySelectorAll("button")];
  const at = buttons.indexOf(event.target);
  const [before, after] = [buttons.slice(0, at).reverse(), buttons.slice(at + 1)];
  const isBar = (button) => !button.matches(".bar > * + *");
  const next = {
    ArrowLeft: before[0],
    ArrowRight: after[0],
    ArrowUp: before.find(isBar),
    ArrowDown: after.find(isBar),
    Home: buttons[0],
    End: buttons.at(-1),
  };
  if (!(event.key in next)) return;
  event.preventDefault();
  next[event.key]?.focus();
}

function onKey(event) {
  if (event.ctrlKey || event.metaKey || event.altKey) return;
  const { key, target } = event;
  const chart = target.closest("[role=toolbar]");
  if (key === "/" && !target.matches("input")) {
    event.preventDefault();
    search.focus();
  } else if ((key === "Enter" && target === search) || (key === "Escape" && target.closest("#time, #filters"))) {
    event.preventDefault();
    goToList();
  } else if (chart) {
    moveInChart(chart, event);
  }
}

function start(drawer) {
  drawView = drawer;
  search.addEventListener("input", () => {
    setFiltersOpen(false);
    const view = currentView();
    view.delete("q");
    if (search.value) view.set("q", search.value);
    visit(view, true);
  });
  byId("clear").addEventListener("click", () => visit(new URLSearchParams()));
  byId("to-filters").addEventListener("click", goToFilters);
  byId("to-list").addEventListener("click", goToList);
  document.addEventListener("keydown", onKey);
  document.addEventListener("focusin", ({ target }) => {
    const chart = target.closest?.("[role=toolbar]");
    if (chart) keepOneStop(chart);
  });
  // Back and Forward give no notice before they leave a view.
  let pause;
  addEventListener("scroll", () => {
    clearTimeout(pause);
    pause = setTimeout(keepPlace, 400);
  });
  addEventListener("popstate", arrive);
  history.scrollRestoration = "manual";
  byId("finder").hidden = false;
  arrive();
}
