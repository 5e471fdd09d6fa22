// Node's answer to a trial, in the terms of the probe: UTF-8 offsets, rounded outwards to whole characters.
import { Script, createContext } from "node:vm";

const PATIENCE_MS = 250;
// Only a script can be given a time limit.
const context = createContext({ work: null });
const callWork = new Script("work()");

/** `{error}` for an invalid pattern, `{tooSlow}` if Node backtracks too long, or `{spans}` with a list for each text. */
export function askNode({ pattern, flags, texts }) {
  try {
    const sticky = new RegExp(pattern, `${flags}y`);
    context.work = () => texts.map((text) => spansIn(sticky, text));
    return { spans: callWork.runInContext(context, { timeout: PATIENCE_MS }) };
  } catch (error) {
    if (error instanceof SyntaxError) return { error: error.message };
    if (error.code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return { tooSlow: true };
    throw error;
  }
}

/** The `[start, end]` of the match at each character where one starts. The first is what a search finds. */
function spansIn(sticky, text) {
  const splitsPair = (index) => index > 0 && text.codePointAt(index - 1) > 0xffff;
  const bytesBefore = (index) => Buffer.byteLength(text.slice(0, index));
  const spans = [];
  for (let index = 0; index <= text.length; index++) {
    if (sticky.unicode && splitsPair(index)) continue;
    sticky.lastIndex = index;
    if (!sticky.test(text)) continue;
    const start = bytesBefore(splitsPair(index) ? index - 1 : index);
    const end = bytesBefore(splitsPair(sticky.lastIndex) ? sticky.lastIndex + 1 : sticky.lastIndex);
    if (spans.at(-1)?.[0] !== start) spans.push([start, end]);
  }
  return spans;
}
