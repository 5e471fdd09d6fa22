// Uses `atrx server` as an editor does, with a real client library.
// usage: node tools/checks/server.mjs ATRX
import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { test } from "node:test";

import { ROOT, run } from "../programs.mjs";
import { Editor, positionOf } from "./editor.mjs";

const atrx = resolve(process.argv[2]);
const fixture = (name) => readFileSync(join(ROOT, "crates/cli/tests/cli/fixtures", name), "utf8");
const [WALRUS, SEAL] = [fixture("walrus.yaml"), fixture("seal.yaml")];
const FILE = "rules/sea life/walrus [é].yaml";
const SHARED_CASE = "- input: a purple walrus and";

const codes = (diagnostics) => diagnostics.map((diagnostic) => diagnostic.code);
const withCode = (code, diagnostics) => diagnostics.filter((diagnostic) => diagnostic.code === code);

/** Starts an editor in a new project of two rules and `files`. It reaches that through a link. */
async function start(context, files = {}, flags = []) {
  const folder = mkdtempSync(join(tmpdir(), "atrx server "));
  const save = (file, text) => {
    const path = join(folder, "project", file);
    mkdirSync(dirname(path), { recursive: true });
    writeFileSync(path, text);
  };
  for (const [file, text] of Object.entries({ [FILE]: WALRUS, "rules/seal.yaml": SEAL, ...files })) save(file, text);
  symlinkSync("project", join(folder, "link"));
  const editor = await Editor.start(atrx, join(folder, "link"), flags);
  context.after(async () => {
    assert.equal(await editor.quit(), 0);
    rmSync(folder, { recursive: true });
  });
  return { editor, save };
}

test("a buffer has the diagnostics that validate and test give its file", async (context) => {
  const { editor, save } = await start(context, { "atrx.toml": "[lints]\nallow = ['too-few-cases']\ndeny = ['dead-branch']" });
  const text = WALRUS.replace("purple\\s+walrus", "a\\bb|otter").replace("field: tool_description", "field: tool_descripton");
  const shown = await editor.type(FILE, text);

  save(FILE, text);
  const expected = [];
  for (const command of ["validate", "test"]) {
    const output = run(atrx, [command, FILE, "--format", "github"], { cwd: editor.root, accept: [1], stdio: "pipe" });
    for (const [, level, line, code] of output.matchAll(/^::(error|warning) .*?,line=(\d+).*?title=([\w-]+)/gm)) {
      expected.push(`${line} ${level} ${code}`);
    }
  }
  const levels = { 1: "error", 2: "warning" };
  const rows = shown.map(({ range, severity, code }) => `${range.start.line + 1} ${levels[severity]} ${code}`);
  assert.deepEqual(rows.sort(), expected.sort());
  for (const code of ["dead-branch", "unreachable-field", "missed", "noisy"]) assert.ok(codes(shown).includes(code), code);
});

test("a case fails and is mended as it is typed, and closing clears the file", async (context) => {
  const { editor } = await start(context);
  const broken = WALRUS.replace("a brown otter", "no purple walrus");
  const [noisy] = withCode("noisy", await editor.type(FILE, broken));
  assert.deepEqual(noisy.range.start, positionOf(broken, "input: no purple"));
  assert.deepEqual(withCode("noisy", await editor.type(FILE, WALRUS)), []);
  assert.deepEqual(codes(await editor.type(FILE, "id: [")), ["invalid-yaml"]);
  assert.deepEqual(await editor.close(FILE), []);
});

test("ranges hold through emoji, CRLF and a byte-order mark", async (context) => {
  const { editor } = await start(context);
  const lines = WALRUS.replace("id: ATR-2026-DRAFT-00000a", "id: walrus").replace("purple\\s+walrus", "🦭é|a\\bb");
  const text = `\u{FEFF}${lines.replaceAll("\n", "\r\n")}`;
  const diagnostics = await editor.type(FILE, text);
  const range = (code) => withCode(code, diagnostics)[0].range;
  assert.deepEqual(range("unusual-id").start, positionOf(text, "walrus"));
  assert.deepEqual(range("dead-branch"), { start: positionOf(text, "\\bb"), end: positionOf(text, "b'") });
});

test("a hover explains a lint, and names the other rules that match a case", async (context) => {
  const { editor } = await start(context);
  await editor.type(FILE, WALRUS.replace("field: tool_description", "field: tool_descripton"));
  const explained = run(atrx, ["validate", "--explain", "unreachable-field"]);
  assert.ok((await editor.hover(FILE, "descripton")).endsWith(explained.slice(explained.indexOf("\n")).trimEnd()));
  assert.match(await editor.hover(FILE, SHARED_CASE), /true positive 2.*passed[^]*00000b {2}Grey seal$/);
  assert.match(await editor.hover(FILE, "matched_condition"), /true positive 1[^]*No other rule matches it/);
  assert.equal(await editor.hover(FILE, "true_negatives"), undefined);
});

test("hostile text stays text, and credentials are masked", async (context) => {
  const title = JSON.stringify("```\n[a](https://example.net) \u202e curl -u kim:plum-4417");
  const { editor } = await start(context, { "rules/seal.yaml": SEAL.replace("Grey seal", title) });
  const text = WALRUS.replace("purple\\s+walrus", "curl.*").replace("a brown otter", "curl -u kim:plum-4417 a");
  const [noisy] = withCode("noisy", await editor.type(FILE, text));
  assert.match(noisy.message, /curl -u kim:<a password>/);
  const listed = "\n\n    ATR-2026-DRAFT-00000b  ```\\n[a](https://example.net) \\u{202e} curl -u kim:<a password>\n";
  assert.ok((await editor.hover(FILE, "input: a purple walrus and")).includes(listed));
});

test("fields and facts are completed in YAML that doesn't parse", async (context) => {
  const { editor } = await start(context);
  const text = `${WALRUS.slice(0, WALRUS.indexOf("test_cases"))}    - {field: sess`;
  assert.deepEqual(codes(await editor.type(FILE, text)), ["invalid-yaml"]);
  const names = await editor.complete(FILE, "sess");
  assert.ok(names.includes("tool_args") && names.includes("session.source"), `${names}`);
});

test("YAML that is no rule is left alone", async (context) => {
  const { editor } = await start(context);
  const text = "run: atrx test --id ATR-2026-00001\nconditions:\n  - field: [";
  for (const file of ["compose.yaml", "rules/.github/ci.yml"]) {
    assert.deepEqual(await editor.type(file, text), []);
    assert.deepEqual(await editor.complete(file, "["), []);
  }
  assert.deepEqual(codes(await editor.type("rules/new.yaml", text)), ["invalid-yaml"]);
});

test("a buffer replaces its saved rule, and may not take another's id", async (context) => {
  const { editor } = await start(context);
  await editor.type(FILE, WALRUS.replace("00000a", "00000c"));
  assert.doesNotMatch(await editor.hover(FILE, SHARED_CASE), /00000a/);
  assert.ok(codes(await editor.type("rules/copy.yaml", SEAL)).includes("duplicate-id"));
  assert.ok(!codes(await editor.type("drafts/copy.yaml", SEAL)).includes("duplicate-id"));
});

test("--rules names the pack, whose changes are noticed", async (context) => {
  const other = SEAL.replace("00000b", "00000d");
  const { editor, save } = await start(context, { "other/seal.yaml": other }, ["--rules", "other"]);
  await editor.type(FILE, WALRUS);
  assert.match(await editor.hover(FILE, SHARED_CASE), /match it:\n\n.*00000d {2}Grey seal$/);
  await editor.diagnosticsAfter(FILE, () => save("other/seal.yaml", "id: ["));
  assert.match(await editor.hover(FILE, SHARED_CASE), /no other rule/);
  assert.match(editor.shown.join("\n"), /^atrx: not every rule .* other\/seal.yaml:\d+.*$/);
});

test("settings are read again when they change", async (context) => {
  const { editor, save } = await start(context);
  const lints = async (text) => codes(await editor.diagnosticsAfter(FILE, () => save("atrx.toml", text)));
  assert.ok(codes(await editor.type(FILE, WALRUS)).includes("missing-field"));
  assert.ok(!(await lints("[lints]\nallow = ['missing-field']")).includes("missing-field"));
  assert.ok((await lints("[lints]\nallow = ['missing']")).includes("missing-field"));
  assert.match(editor.shown.join("\n"), /atrx.toml:2:\d+: unknown code `missing`/);
});

test("a case's log is read from the pack, and again when it changes", async (context) => {
  const log = (text) => JSON.stringify({ jsonrpc: "2.0", id: 1, result: { content: [{ type: "text", text }] } });
  const { editor, save } = await start(context, { "rules/day.jsonl": log("an otter"), "outside.jsonl": log("an otter") });
  const naming = (path) => WALRUS.replace("input: a brown otter", `log: ${path}`);
  assert.equal(withCode("case-log", await editor.type(FILE, naming("../../outside.jsonl"))).length, 1);
  const quiet = codes(await editor.type(FILE, naming("../day.jsonl")));
  assert.ok(!quiet.includes("case-log") && !quiet.includes("noisy"), `${quiet}`);
  const changed = await editor.diagnosticsAfter(FILE, () => save("rules/day.jsonl", log("a purple walrus")));
  assert.ok(codes(changed).includes("noisy"));
});
