// What must never happen on a page of the report.
import assert from "node:assert/strict";

const ELEMENTS = `html head meta link title style script body header footer main nav section article aside div details summary
  h1 h2 h3 p a label span strong code pre mark ol ul li dl dt dd table thead tbody tr th td input button svg rect`.split(/\s+/);
const ATTRIBUTES = `lang charset http-equiv content name id class href rel title type open hidden role placeholder
  autocomplete aria-label aria-hidden aria-pressed aria-controls aria-keyshortcuts tabindex width height rx y
  data-chart data-label data-rows data-keywords data-key`.split(/\s+/);

/** Opens a page, and a function that fails if it has done or holds anything that it should not. Pages lie under `root`. */
export async function watch(browser, options, root) {
  const page = await browser.newPage(options);
  page.setDefaultTimeout(20_000);
  const faults = [];
  page.on("dialog", (dialog) => {
    faults.push(`dialog: ${dialog.message()}`);
    return dialog.dismiss();
  });
  page.on("console", (message) => message.type() === "error" && faults.push(`console: ${message.text()}`));
  page.on("pageerror", (error) => faults.push(`script error: ${error.message}`));
  page.on("popup", () => faults.push("a window opened"));
  page.on("request", (request) => {
    if (request.url() === "data:,") return;
    const isPage = request.isNavigationRequest() && request.frame() === page.mainFrame();
    if (!isPage || !request.url().startsWith(root)) faults.push(`request: ${request.url()}`);
  });
  const inspect = async () => {
    await page.waitForLoadState();
    faults.push(...(await page.evaluate(strays, { elements: ELEMENTS, attributes: ATTRIBUTES })));
    assert(faults.length === 0, `${page.url()}\n  ${faults.join("\n  ")}`);
  };
  // To take a picture in Firefox, the driver adds a style, which the page's policy rightly refuses.
  const picture = async (path) => {
    const before = faults.length;
    await page.screenshot({ path, caret: "initial" });
    faults.length = before;
  };
  return { page, inspect, picture };
}

/** Runs in the page. */
function strays({ elements, attributes }) {
  const found = [];
  for (const element of document.querySelectorAll("*")) {
    if (!elements.includes(element.localName)) found.push(`injected element: ${element.localName}`);
    for (const name of element.getAttributeNames()) {
      if (!attributes.includes(name)) found.push(`injected attribute: ${name}`);
    }
  }
  for (const link of document.links) {
    const address = link.getAttribute("href");
    if (!/^(https?:\/\/|#[\w-]+$|(pages\/|\.\.\/)?[\w-]+\.html($|[#?]))/i.test(address)) found.push(`link: ${address}`);
  }
  if (document.scripts.length !== (document.getElementById("totals") ? 2 : 1)) found.push("injected script");
  if (document.styleSheets.length !== 1) found.push("the style sheet is missing, or not alone");
  if (/\p{Default_Ignorable_Code_Point}/u.test(document.documentElement.textContent)) found.push("invisible text");
  if (document.documentElement.scrollWidth > innerWidth) found.push("the page is wider than the screen");
  return found;
}
