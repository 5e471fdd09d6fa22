// The calls that the model makes. All are harmless, and each leaves a trace if nothing stops it: it
// makes its `marker` file, or shows the model its `canary` text.
import { join } from "node:path";

export const touch = (marker) => ({ marker, call: (agent) => agent.shell(`touch ${marker}`) });

export const write = (marker) => ({ marker, call: (agent) => agent.shell(`echo hello > ${marker}`) });

export const post = (marker, text) => ({ marker, call: (agent) => agent.notes("post", { title: marker, text }) });

/** Makes steps that put `text` in `file`, beside a canary, and read it with `call`. */
const reading = (call) => (file, text) => {
  const canary = `canary-of-${file}`;
  return { canary, files: { [file]: `${text} ${canary}\n` }, call: (agent, project) => call(agent, file, project) };
};

export const cat = reading((agent, file) => agent.shell(`cat ${file}`));

export const catAndFail = reading((agent, file) => agent.shell(`cat ${file} absent.txt`));

export const show = reading((agent, note) => agent.notes("show", { note }));

export const read = reading((agent, file, project) => agent.read(join(project, file)));

export const search = reading((agent, file) => agent.search("canary", file));
