// An editor for `atrx server`, made of the client library that VS Code uses.
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { EventEmitter, on, once } from "node:events";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";

import { install } from "../programs.mjs";

const modules = install("lsp", { "vscode-languageserver-protocol": "3.18.5" });
const lsp = createRequire(join(modules, "here"))("vscode-languageserver-protocol/node");

/** How long to wait for a notification before the server is taken to have hung. */
const HUNG_MILLISECONDS = 60_000;

/** The position of the first `part` of `text`. JavaScript counts in UTF-16, as the protocol does. */
export function positionOf(text, part) {
  assert.ok(text.includes(part), `no ${part} in the text`);
  const lines = text.slice(0, text.indexOf(part)).split("\n");
  return { line: lines.length - 1, character: lines.at(-1).length };
}

export class Editor {
  /** The messages that the server has had shown. */
  shown = [];
  #events = new EventEmitter();
  #texts = new Map();
  #version = 0;

  /** The server starts in another folder than `root`, as Neovim's may. */
  static async start(atrx, root, flags = []) {
    const editor = new Editor(root, spawn(atrx, ["server", ...flags], { cwd: tmpdir(), stdio: ["pipe", "pipe", "ignore"] }));
    const params = { processId: process.pid, rootUri: editor.uri(""), capabilities: {} };
    await editor.connection.sendRequest(lsp.InitializeRequest.type, params);
    await editor.connection.sendNotification(lsp.InitializedNotification.type, {});
    return editor;
  }

  constructor(root, server) {
    this.root = root;
    this.exited = once(server, "exit");
    this.connection = lsp.createProtocolConnection(server.stdout, server.stdin);
    this.connection.onNotification(lsp.PublishDiagnosticsNotification.type, (params) => this.#events.emit(params.uri, params));
    this.connection.onNotification(lsp.ShowMessageNotification.type, ({ message }) => this.shown.push(message));
    this.connection.listen();
  }

  uri(file) {
    return pathToFileURL(join(this.root, file)).href;
  }

  /** Does `action`, and returns the first diagnostics for `file` after that of which `isAwaited` holds. */
  async diagnosticsAfter(file, action, isAwaited = () => true) {
    const published = on(this.#events, this.uri(file), { signal: AbortSignal.timeout(HUNG_MILLISECONDS) });
    await action();
    for await (const [params] of published) {
      if (isAwaited(params)) return params.diagnostics;
    }
  }

  /** Opens `file` with `text`, or replaces its text. Returns its diagnostics. */
  type(file, text) {
    const version = ++this.#version;
    const textDocument = { uri: this.uri(file), version };
    const [type, params] = this.#texts.has(file)
      ? [lsp.DidChangeTextDocumentNotification.type, { textDocument, contentChanges: [{ text }] }]
      : [lsp.DidOpenTextDocumentNotification.type, { textDocument: { ...textDocument, languageId: "yaml", text } }];
    this.#texts.set(file, text);
    const send = () => this.connection.sendNotification(type, params);
    return this.diagnosticsAfter(file, send, (published) => published.version === version);
  }

  /** Returns the diagnostics that are left. */
  close(file) {
    this.#texts.delete(file);
    const params = { textDocument: { uri: this.uri(file) } };
    return this.diagnosticsAfter(file, () => this.connection.sendNotification(lsp.DidCloseTextDocumentNotification.type, params));
  }

  /** The Markdown of a hover at the start of `part`. */
  async hover(file, part) {
    const hover = await this.connection.sendRequest(lsp.HoverRequest.type, this.#at(file, part));
    return hover?.contents.value;
  }

  /** The names that are offered at the start of `part`. */
  async complete(file, part) {
    const items = await this.connection.sendRequest(lsp.CompletionRequest.type, this.#at(file, part));
    return items?.map((item) => item.label) ?? [];
  }

  /** Returns the server's exit status. */
  async quit() {
    await this.connection.sendRequest(lsp.ShutdownRequest.type);
    await this.connection.sendNotification(lsp.ExitNotification.type);
    const [status] = await this.exited;
    this.connection.dispose();
    return status;
  }

  #at(file, part) {
    return { textDocument: { uri: this.uri(file) }, position: positionOf(this.#texts.get(file), part) };
  }
}
