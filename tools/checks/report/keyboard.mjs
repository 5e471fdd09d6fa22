// Where the focus is, and how soon it gets there.
import assert from "node:assert/strict";

const MAX_PRESSES = 6;

export async function tabTo(page, target) {
  for (let presses = 0; !(await target.evaluate((element) => element === document.activeElement)); presses++) {
    assert(presses < MAX_PRESSES, `${MAX_PRESSES} presses of Tab reach ${target}`);
    await page.keyboard.press("Tab");
  }
}

export const focusedKey = (page) => page.evaluate(() => document.activeElement.dataset.key);

export function isInView(target) {
  return target.evaluate((element) => {
    const { top, bottom } = element.getBoundingClientRect();
    return top >= 0 && bottom <= innerHeight;
  });
}
