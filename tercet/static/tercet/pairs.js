// The pairs that the labelling page holds: those still to come, and those that the person can go back to.
export class Pairs {
  #ahead; // its first pair is on the screen, unless the person went back
  #behind = [];
  #stepsBack = 0;

  constructor(ahead) {
    this.#ahead = ahead;
  }

  get current() {
    return this.wentBack ? this.#behind.at(-this.#stepsBack) : this.#ahead[0];
  }

  get countAhead() {
    return this.#ahead.length;
  }

  get wentBack() {
    return this.#stepsBack > 0;
  }

  get canGoBack() {
    return this.#stepsBack < this.#behind.length;
  }

  findBehind(id) {
    return this.#behind.find((pair) => pair.id === id);
  }

  goBack() {
    if (this.canGoBack) this.#stepsBack += 1;
  }

  goOn() {
    const pair = this.current;
    if (this.wentBack) {
      this.#stepsBack -= 1;
      // A skipped pair may have come round again by the time that it is answered here.
      if (pair.label) removeById(this.#ahead, pair.id);
    } else {
      removeById(this.#behind, pair.id);
      this.#behind.push(this.#ahead.shift());
    }
  }

  // Whatever is on the screen stays there.
  replaceAhead(served) {
    const firstId = this.#ahead[0]?.id;
    const unanswered = served.filter((pair) => !this.findBehind(pair.id)?.label);
    const others = unanswered.filter((pair) => pair.id !== firstId);
    this.#ahead.splice(1, Infinity, ...others);
  }
}

function removeById(pairs, id) {
  const index = pairs.findIndex((pair) => pair.id === id);
  if (index >= 0) pairs.splice(index, 1);
}
