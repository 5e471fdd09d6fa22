// The reference's verdict on each case.
import { casesOf, presentCase, presentSample, underTest } from "./cases.mjs";
import { Judge } from "./reference.mjs";

/** One row for each case of the `chosen` rules, with the keys of `atrx test --format jsonl`. */
export function referenceVerdicts(reference, pack, chosen) {
  const wholePack = new Judge(reference, pack);
  return chosen.map(underTest).flatMap((rule) => {
    const alone = new Judge(reference, [rule]);
    return casesOf(rule).map(({ kind, index, body }) => {
      const shown = presentCase(rule, body);
      const matching = wholePack.firing(presentSample(shown.sample));
      matching.delete(rule.id);
      return { rule: rule.id, kind, index, triggered: alone.firing(shown).size > 0, also_matched_by: [...matching] };
    });
  });
}
