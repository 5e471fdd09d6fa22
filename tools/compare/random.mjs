// Seeded choices, the same on every machine.
import { createHash } from "node:crypto";

/** A stream of choices, read from the SHA-256 hashes of a seed and a counter. */
export class Random {
  #seed;
  #blocks = 0;
  #unread = Buffer.alloc(0);

  constructor(seed) {
    this.#seed = seed;
  }

  /** A whole number from 0 up to, but not including, `limit`. */
  below(limit) {
    if (this.#unread.length === 0) {
      this.#unread = createHash("sha256").update(`${this.#seed}/${this.#blocks++}`).digest();
    }
    const word = this.#unread.readUInt32LE();
    this.#unread = this.#unread.subarray(4);
    return word % limit;
  }

  between(least, most) {
    return least + this.below(most - least + 1);
  }

  percent(chance) {
    return this.below(100) < chance;
  }

  pick(items) {
    return items[this.below(items.length)];
  }

  /** The value of one `[weight, value]` pair. */
  weighted(pairs) {
    let rest = this.below(pairs.reduce((sum, [weight]) => sum + weight, 0));
    return pairs.find(([weight]) => (rest -= weight) < 0)[1];
  }

  /** From `least` to `most` results of `make`. */
  several(least, most, make) {
    return Array.from({ length: this.between(least, most) }, () => make());
  }

  /** At most `count` of `items`, in their order. */
  sample(items, count) {
    let wanted = Math.min(count, items.length);
    return items.filter((_, index) => this.below(items.length - index) < wanted && wanted-- > 0);
  }
}
