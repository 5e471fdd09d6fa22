// Keeps the agents off the network.
import { spawnSync } from "node:child_process";
import { networkInterfaces } from "node:os";

/** Runs `command` with only loopback. It has its own process ids, so all it starts ends with it. */
export function isolated(command, stdio = "inherit") {
  const user = process.getuid?.() === 0 ? [] : ["--map-root-user"];
  const namespaces = [...user, "--net", "--pid", "--mount-proc", "--kill-child"];
  // The shell stays as process 1, which ignores signals and must reap orphans.
  const script = 'PATH="$PATH:/usr/sbin:/sbin" ip link set lo up && "$@"; exit';
  return spawnSync("unshare", [...namespaces, "sh", "-c", script, "sh", ...command], { stdio, encoding: "utf8" });
}

export function requireNamespaces() {
  const { status, error, stderr } = isolated(["true"], "pipe");
  if (status === 0) return;
  throw new Error(
    `no agent was run, since a network namespace can't be made: ${error?.message ?? stderr.trim()}\n` +
      "This needs Linux with unshare and ip, and either root or user namespaces.",
  );
}

export function requireOnlyLoopback() {
  const names = Object.keys(networkInterfaces());
  if (names.join() !== "lo") throw new Error(`agents run only where lo is the one interface; here are: ${names}`);
}
