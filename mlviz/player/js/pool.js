const MOST_SPARE = 8;

/** Charts that outlive a scene, so that a changed setting redraws them instead of rebuilding them. */
export class Pool {
  constructor() {
    /** @type {{key: string, item: {dispose: () => void}, taken: boolean}[]} */
    this.entries = [];
  }

  /**
   * @template {{dispose: () => void}} Item
   * @param {string} key
   * @param {() => Item} make
   * @returns {Item}
   */
  take(key, make) {
    const spare = this.entries.findIndex((entry) => entry.key === key && !entry.taken);
    const { item } = spare < 0 ? { item: make() } : this.entries.splice(spare, 1)[0];
    this.entries.push({ key, item, taken: true });
    return item;
  }

  /** @param {number} [keep] how many of the most recently used to keep */
  release(keep = MOST_SPARE) {
    for (const { item } of this.entries.splice(0, Math.max(0, this.entries.length - keep))) item.dispose();
    for (const entry of this.entries) entry.taken = false;
  }
}
