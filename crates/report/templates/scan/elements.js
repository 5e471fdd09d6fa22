// Making elements. Every text reaches the page through here, as a text node or an attribute's value.

/** `shape` is a tag with any classes, as in `p.quiet`. A child is a node, a text, an array of children, or nothing. */
function make(shape, attributes, ...children) {
  const [tag, ...classes] = shape.split(".");
  const isDrawn = tag === "svg" || tag === "rect";
  const element = isDrawn ? document.createElementNS("http://www.w3.org/2000/svg", tag) : document.createElement(tag);
  if (classes.length > 0) element.classList.add(...classes);
  for (const [name, value] of Object.entries(attributes ?? {})) element.setAttribute(name, visible(String(value)));
  return fill(element, children);
}

function fill(element, ...children) {
  const nodes = children.flat(Infinity).filter(Boolean);
  element.replaceChildren();
  for (const node of nodes) element.append(...(typeof node === "string" ? withCodes(node) : [node]));
  return element;
}

/** The pieces of `text`, with its code in place of each invisible character. */
function withCodes(text) {
  return text.split(INVISIBLE).map((piece, index) => (index % 2 ? make("span.char", null, `U+${codeOf(piece, 4)}`) : piece));
}

function button(shape, key, attributes, onClick, ...children) {
  const element = make(shape, { type: "button", "data-key": key, ...attributes }, children);
  element.addEventListener("click", onClick);
  return element;
}

const badge = (tone, text = tone) => make(`span.badge.${tone}`, null, text);
const joined = (parts, separator = " · ") => parts.filter(Boolean).join(separator);
/** A row of short facts, which wraps between them. */
const facts = (...parts) => make("span.quiet.facts-row", null, parts.filter(Boolean).map((part) => [make("span", null, part), " "]));

/** How many more items a cut list shows each time that the reader asks. */
const STEP = 100;

/**
 * Draws the `first` items, and any later one that `isPinned`, with a button for more.
 * The button hands the focus to the first item that it brings.
 */
function cutList({ key, items, first, noun, isPinned, drawItem }) {
  const limit = unfolded[key] ?? first;
  const shown = items.filter((item, index) => index < limit || isPinned(item));
  const rest = items.length - shown.length;
  const showMore = () => {
    unfolded = { ...unfolded, [key]: limit + STEP };
    draw();
    const stop = drawItem(items[limit]).querySelector("[data-key]");
    withKey(keyOf(stop))?.focus();
    keepPlace();
  };
  const label = rest > STEP ? `Show ${STEP} of ${counted(rest, `more ${noun}`)}` : `Show ${counted(rest, `more ${noun}`)}`;
  return [shown.map(drawItem), rest > 0 && button("button.link.more", `more ${key}`, null, showMore, label)];
}
