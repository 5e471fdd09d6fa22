// Prints differences.

/** `value` as JSON in plain ASCII, so that rule text can't drive the terminal and odd spaces show. */
export function quote(value) {
  const escape = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return String(JSON.stringify(value)).replace(/[^ -~]/g, escape);
}

/** Prints how many differences there are of each `kind`, and the first `limit` as `describe` words them. */
export function printDifferences(differences, limit, describe) {
  for (const kind of new Set(differences.map((difference) => difference.kind))) {
    const alike = differences.filter((difference) => difference.kind === kind);
    console.log(`${kind}: ${alike.length}`);
    for (const line of new Set(alike.slice(0, limit).map(describe))) console.log(`  ${line}`);
  }
}
