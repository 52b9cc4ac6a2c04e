// Votes and skips that the server has not acknowledged yet. They outlive the tab, under their owner's
// name. Each has a storage key of its own, so two tabs never overwrite each other's.
export class Outbox {
  #prefix;
  #refusalKey; // outside the prefix, under which every key is an entry
  #entries = new Map();
  survivesTab = true;

  constructor(member) {
    this.#prefix = `tercet:${member}:`;
    this.#refusalKey = `tercet-refusal:${member}`;
    this.#store((storage) => {
      const keys = Object.keys(storage).filter((key) => key.startsWith(this.#prefix));
      const entries = keys.map((key) => JSON.parse(storage.getItem(key)));
      entries.sort((one, other) => one.at - other.at);
      for (const entry of entries) this.#entries.set(entry.id, entry);
    });
  }

  get size() {
    return this.#entries.size;
  }

  get votes() {
    return [...this.#entries.values()].filter((entry) => entry.vote).length;
  }

  get firstVotes() {
    return [...this.#entries.values()].filter((entry) => entry.vote?.revision === 1).length;
  }

  get first() {
    return this.#entries.values().next().value;
  }

  get(id) {
    return this.#entries.get(id);
  }

  has(id) {
    return this.#entries.has(id);
  }

  // With no vote, the entry is a skip.
  put(id, vote) {
    const entry = { id, vote, at: Date.now() };
    this.#entries.set(id, entry);
    this.#store((storage) => storage.setItem(this.#prefix + id, JSON.stringify(entry)));
  }

  // A correction made while the entry was on its way stays.
  remove(entry) {
    if (this.#entries.get(entry.id) !== entry) return;
    this.#entries.delete(entry.id);
    this.#store((storage) => storage.removeItem(this.#prefix + entry.id));
  }

  // Why a vote was refused. It is kept because the page may leave for the manual before anyone reads it.
  get keptRefusal() {
    return this.#store((storage) => storage.getItem(this.#refusalKey)) ?? "";
  }

  keepRefusal(reason) {
    this.#store((storage) => storage.setItem(this.#refusalKey, reason));
  }

  forgetRefusal() {
    this.#store((storage) => storage.removeItem(this.#refusalKey));
  }

  #store(use) {
    try {
      return use(localStorage);
    } catch {
      this.survivesTab = false; // storage is full or forbidden
    }
  }
}
