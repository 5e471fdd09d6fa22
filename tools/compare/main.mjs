// Turns the command line into comparisons, and their results into an exit status.
import { USAGE, parseOptions } from "./options.mjs";
import { comparePack } from "./pack/compare.mjs";
import { compareCommands } from "./commands.mjs";
import { comparePatterns } from "./patterns/compare.mjs";

const COMPARISONS = { pack: comparePack, commands: compareCommands, patterns: comparePatterns };

/** Returns 0 if everything agrees, 1 on a difference, and 2 if a comparison could not finish. */
export async function main(argv) {
  let options;
  try {
    options = parseOptions(argv, Object.keys(COMPARISONS));
  } catch (error) {
    console.error(`error: ${error.message}\nSee tools/conformance --help.`);
    return 2;
  }
  if (options.help) {
    console.log(USAGE);
    return 0;
  }
  let status = 0;
  for (const name of options.comparisons) {
    try {
      const agrees = await COMPARISONS[name](options);
      status = Math.max(status, agrees ? 0 : 1);
    } catch (error) {
      console.error(`error: ${name}: ${error.message}`);
      status = 2;
    }
  }
  return status;
}
