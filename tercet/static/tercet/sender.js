// The labelling page's dealings with the server: it empties the outbox, and fetches more pairs.

// Whether there is anything to label. All but LOADING are the server's own words.
export const Work = Object.freeze({ LOADING: "loading", OPEN: "open", WAITING: "waiting", DONE: "done" });
// What the person must be told. The values are those of `data-trouble` in label.html.
export const Trouble = Object.freeze({ NONE: "", LOGIN: "login", REFUSED: "refused" });

const PAIRS_TO_HOLD = 4;
const FINAL_REFUSALS = [400, 404, 409]; // sending the same again would not help
const TIMEOUT_MS = 20_000;
const JUST_NOW_MS = 5_000;
const POLL_WAITING_MS = 5_000;
const POLL_DONE_MS = 60_000;
const FIRST_RETRY_MS = 1_000;
const LONGEST_RETRY_MS = 15_000;

export class Sender {
  work;
  trouble = Trouble.NONE;
  refusal; // the server's reason for its last refusal, here or on an earlier visit, until the next answer
  failures = 0; // in a row
  votesCast; // those in the outbox too
  lastSavedLabel;

  #config;
  #outbox;
  #pairs;
  #onChange;
  #isSyncing = false;
  #timer;

  // `config.trial` holds the pairs of someone who only tries the screen. Nothing is sent for them.
  constructor({ config, outbox, pairs, onChange }) {
    this.#config = config;
    this.#outbox = outbox;
    this.#pairs = pairs;
    this.#onChange = onChange;
    this.work = config.trial ? Work.DONE : Work.LOADING;
    this.refusal = outbox.keptRefusal;
    this.votesCast = config.done + outbox.firstVotes;
  }

  vote(pair, label, seconds) {
    if (!pair.label) this.votesCast += 1;
    pair.label = label;
    pair.revision = (pair.revision ?? 0) + 1;
    if (!this.#config.trial) this.#outbox.put(pair.id, { label, revision: pair.revision, seconds });
  }

  skip(pair) {
    if (!this.#config.trial) this.#outbox.put(pair.id);
  }

  // Resolves to whether the flag was taken.
  async flag(pair, comment) {
    if (this.#config.trial) return true;
    const url = this.#config.flag.replace("ID", pair.id);
    const reply = await this.#call("POST", url, { comment }).catch(() => null);
    return Boolean(reply);
  }

  dismissRefusal() {
    this.refusal = "";
    if (this.trouble === Trouble.REFUSED) this.trouble = Trouble.NONE;
  }

  // One request at a time, so that answers arrive in order and `next` knows of them.
  async sync() {
    if (this.#isSyncing || this.#config.trial) return;
    this.#isSyncing = true;
    clearTimeout(this.#timer);
    try {
      do {
        while (this.#outbox.size) {
          await this.#send(this.#outbox.first);
          this.#succeeded();
        }
        await this.#refill();
        this.#succeeded();
      } while (this.#outbox.size);
      if (!this.#pairs.countAhead) this.#syncAfter(this.work === Work.DONE ? POLL_DONE_MS : POLL_WAITING_MS);
    } catch {
      this.#failed();
    }
    this.#isSyncing = false;
  }

  #succeeded() {
    this.failures = 0;
    this.#onChange();
  }

  #failed() {
    this.#syncAfter(Math.min(FIRST_RETRY_MS * 2 ** this.failures, LONGEST_RETRY_MS));
    this.failures += 1;
    this.#onChange();
  }

  #syncAfter(milliseconds) {
    this.#timer = setTimeout(() => this.sync(), milliseconds);
  }

  async #send(entry) {
    if (entry.vote) {
      await this.#sendVote(entry);
    } else {
      await this.#call("POST", this.#config.skip.replace("ID", entry.id));
      this.#outbox.remove(entry);
    }
  }

  async #sendVote(entry) {
    const stored = await this.#call("PUT", this.#config.vote.replace("ID", entry.id), entry.vote);
    const wasCorrected = this.#outbox.get(entry.id) !== entry;
    this.#outbox.remove(entry);
    const pair = this.#pairs.findBehind(entry.id);
    if (!stored) {
      this.#outbox.keepRefusal(this.refusal);
      this.#takeBack(entry.vote, pair);
      return;
    }
    // Another tab answered first. A choice made just now is the later one, so it wins; an old one yields.
    const isRecent = Date.now() - entry.at < JUST_NOW_MS;
    if (stored.label !== entry.vote.label && isRecent && !wasCorrected) {
      stored.label = entry.vote.label;
      stored.revision += 1;
      this.#outbox.put(entry.id, { ...entry.vote, revision: stored.revision });
    }
    this.lastSavedLabel = stored.label;
    if (pair && stored.revision >= pair.revision) Object.assign(pair, stored);
  }

  // A vote that was left from an earlier visit has no pair on this page.
  #takeBack(refusedVote, pair) {
    this.lastSavedLabel = undefined;
    if (refusedVote.revision === 1) this.votesCast -= 1;
    if (pair) pair.label = undefined;
  }

  async #refill() {
    const turn = await this.#call("POST", this.#config.next, { count: PAIRS_TO_HOLD });
    if (!turn) throw new Error("refused");
    this.work = turn.state;
    this.#pairs.replaceAhead(turn.assignments.filter((pair) => !this.#outbox.has(pair.id)));
  }

  // Resolves to the server's reply, or to null if it refused for good. Throws if it is worth trying again.
  async #call(method, url, body = {}) {
    const csrf = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? this.#config.csrf;
    const response = await fetch(url, {
      method,
      headers: { "Content-Type": "application/json", "X-CSRFToken": csrf, "X-Tercet-Member": this.#config.member },
      body: JSON.stringify(body),
      signal: AbortSignal.timeout?.(TIMEOUT_MS),
    });
    const reply = await response.json();
    const manual = response.headers.get("X-Tercet-Manual");
    // The server sends a reloaded page on to the manual.
    if (manual === "new" && !this.#outbox.size) location.reload();
    // The page stays, so a refusal has had its chance to be read.
    if (manual === "read") this.#outbox.forgetRefusal();
    if (response.ok) {
      if (this.trouble === Trouble.LOGIN) this.trouble = Trouble.NONE;
      return reply;
    }
    if (FINAL_REFUSALS.includes(response.status)) {
      this.#noteRefusal(reply);
      return null;
    }
    if (response.status === 401) this.trouble = Trouble.LOGIN;
    if (response.status === 403 || reply.code === "disk_full") this.#noteRefusal(reply);
    throw new Error(reply.detail);
  }

  #noteRefusal(reply) {
    this.trouble = Trouble.REFUSED;
    this.refusal = reply.detail ?? JSON.stringify(reply);
  }
}
