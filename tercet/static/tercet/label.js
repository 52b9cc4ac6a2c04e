// The labelling page. An answer shows the next pair at once; sending happens behind it.
// label.html preloads each of these modules, or it would cost a round trip.
import { Outbox } from "./outbox.js";
import { Pairs } from "./pairs.js";
import { Sender, Trouble, Work } from "./sender.js";

// What each part of the page can show. The values are those of `data-screen` and the like in label.html.
const Screen = Object.freeze({ NONE: "", PAIR: "pair", LOADING: "loading", WAITING: "waiting", DONE: "done" });
const Remark = Object.freeze({ NONE: "", FLAGGED: "flagged", WENT_BACK: "undo", SKIPPED: "skipped" });
const Saving = Object.freeze({ NONE: "", OFFLINE: "offline", SENDING: "sending", SAVED: "saved" });
const SkipButton = Object.freeze({ SKIP: "skip", KEEP: "keep" });

const DOUBLE_TAP_MS = 350;
const TEXT_SCALES = [1, 0.9, 0.8];
const UNREAD_PIXELS = 12; // fewer than these below the edge hold no text

const find = (selector) => document.querySelector(selector);
const findAll = (selector) => [...document.querySelectorAll(selector)];
const stage = find(".stage");
const labelButtons = findAll("[data-label]");
const manualDialog = find("#manual");
const flagDialog = find("#flag");

const config = JSON.parse(find("#config").textContent);
const outbox = new Outbox(config.member);
const pairs = new Pairs(config.trial ?? []);
const sender = new Sender({ config, outbox, pairs, onChange: render });
let shownPair;
let shownAt;
let lastTap = {};

// Which state each part is in

function screenState() {
  if (pairs.current) return Screen.PAIR;
  if (sender.trouble !== Trouble.NONE) return Screen.NONE;
  if (outbox.size) return Screen.LOADING;
  if (sender.work === Work.WAITING) return Screen.WAITING;
  if (sender.work === Work.DONE) return Screen.DONE;
  return Screen.LOADING;
}

// A refusal from an earlier visit is told too, but holds nothing up.
function troubleState() {
  if (sender.trouble !== Trouble.NONE) return sender.trouble;
  if (sender.refusal) return Trouble.REFUSED;
  return Trouble.NONE;
}

function remarkState() {
  if (pairs.current?.flagged) return Remark.FLAGGED;
  if (pairs.wentBack) return Remark.WENT_BACK;
  if (pairs.current?.skipped) return Remark.SKIPPED;
  return Remark.NONE;
}

function savingState() {
  if (sender.failures && sender.trouble === Trouble.NONE) return Saving.OFFLINE;
  if (outbox.votes) return Saving.SENDING;
  if (sender.lastSavedLabel) return Saving.SAVED;
  return Saving.NONE;
}

// Drawing

function render() {
  const pair = pairs.current;
  reveal("screen", screenState());
  reveal("remark", remarkState());
  renderTrouble();
  renderSaving();
  renderButtons(pair);
  renderProgress();
  if (pair && pair !== shownPair) renderPair(pair);
  shownPair = pair;
}

// Of the elements that have `data-PART`, shows only the one for this state.
function reveal(part, state) {
  for (const element of findAll(`[data-${part}]`)) element.hidden = element.dataset[part] !== state;
}

function renderTrouble() {
  const notice = find("[data-trouble=refused]");
  // A screen reader reads an alert out whenever its text is set.
  if (notice.textContent !== sender.refusal) notice.textContent = sender.refusal;
  reveal("trouble", troubleState());
}

function renderSaving() {
  reveal("saving", savingState());
  if (sender.lastSavedLabel) {
    const button = labelButtons.find((candidate) => candidate.dataset.label === sender.lastSavedLabel);
    find("#last").textContent = button.querySelector("strong").textContent;
    find("#last").className = `tag ${button.className}`;
  }
  find("#unsent").hidden = !outbox.votes;
  find("#unsent b").textContent = outbox.votes;
}

function renderButtons(pair) {
  for (const button of labelButtons) {
    button.ariaPressed = pairs.wentBack ? button.dataset.label === pair.label : null;
  }
  reveal("skip", pairs.wentBack ? SkipButton.KEEP : SkipButton.SKIP);
  find("#undo").disabled = !pairs.canGoBack;
  find("#skip").disabled = !pair;
  find("#open-flag").disabled = !pair;
}

function renderProgress() {
  const cast = sender.votesCast;
  const total = expectedVotes();
  find("#count").textContent = total ? `${cast} / ${total}` : cast;
  find("#progress").value = total ? cast / total : 0;
}

// How many votes the person will have cast in the end, or null if the server did not count that far.
function expectedVotes() {
  if (config.left === null) return null;
  const isFinished = sender.work === Work.DONE && !pairs.countAhead && !outbox.size;
  if (isFinished) return sender.votesCast;
  return Math.max(config.done + config.left, sender.votesCast + pairs.countAhead);
}

function renderPair(pair) {
  for (const line of findAll("[data-field]")) {
    const field = line.dataset.field;
    const [before, target, after] = pair.marked?.[field] ?? [pair.fields[field]];
    line.replaceChildren(before);
    if (target) {
      const mark = document.createElement("mark");
      mark.textContent = target;
      line.append(mark, after);
    }
  }
  fitPair();
  shownAt = performance.now();
}

// A long pair is set smaller. If it still does not fit, a sign says that there is more below.
function fitPair() {
  stage.scrollTop = 0;
  for (const scale of TEXT_SCALES) {
    stage.style.setProperty("--scale", scale);
    if (stage.scrollHeight <= stage.clientHeight) break;
  }
  signalMore();
}

function signalMore() {
  const pixelsBelow = stage.scrollHeight - stage.scrollTop - stage.clientHeight;
  find("#more").hidden = pixelsBelow < UNREAD_PIXELS;
}

// What the person does

// With no label, this skips the pair, or keeps its answer if the person went back to it.
function answer(label) {
  const pair = pairs.current;
  if (!pair) return;
  if (label && label !== pair.label) {
    const tenthsOfSecond = Math.round((performance.now() - shownAt) / 100);
    sender.vote(pair, label, tenthsOfSecond / 10);
  } else if (!pairs.wentBack) {
    sender.skip(pair);
  }
  pairs.goOn();
  sender.dismissRefusal();
  render();
  sender.sync();
}

function undo() {
  pairs.goBack();
  render();
}

async function toggleManual() {
  if (manualDialog.open) {
    manualDialog.close();
    return;
  }
  manualDialog.showModal();
  const response = await fetch(config.manual).catch(() => null);
  if (response?.ok && !response.redirected) find("#manual-text").innerHTML = await response.text();
}

async function submitFlag(event) {
  event.preventDefault();
  const pair = pairs.current;
  pair.flagged = await sender.flag(pair, find("#comment").value);
  find("#flag .error").hidden = pair.flagged;
  if (pair.flagged) event.target.reset();
  render();
}

function onAnswerClick(event) {
  const button = event.currentTarget;
  const isByPointer = event.detail > 0;
  const isRepeat = lastTap.button === button && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
  lastTap = { button, at: event.timeStamp };
  if (isByPointer) button.blur(); // or the space bar would repeat it
  if (isByPointer && isRepeat) return;
  answer(button.dataset.label);
}

function onKeyDown(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || flagDialog.open) return;
  if (event.repeat) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  const action = actionFor(keyOf(event));
  if (!action) return;
  action();
  event.preventDefault();
}

// Digits go by where they are on the keyboard, because a Slovak or French top row types letters.
function keyOf(event) {
  if (/^[a-z0-9]$/i.test(event.key)) return event.key.toLowerCase();
  const physicalKey = event.code.match(/^(?:Digit|Numpad|Key)(\w)$/)?.[1];
  return (physicalKey ?? event.key).toLowerCase();
}

function actionFor(key) {
  if (key === "m" || key === "?") return toggleManual;
  if (manualDialog.open) return null;
  const labelButton = labelButtons.find((button) => button.dataset.key === key);
  if (labelButton) return () => answer(labelButton.dataset.label);
  if (key === "f") return () => find("#open-flag").click();
  if (key === "s") return () => answer();
  if (key === "u" || key === "backspace") return undo;
  return null;
}

for (const button of [...labelButtons, find("#skip")]) button.addEventListener("click", onAnswerClick);
find("#undo").addEventListener("click", undo);
find("#open-manual").addEventListener("click", toggleManual);
find("#open-flag").addEventListener("click", () => flagDialog.showModal());
find("#flag form").addEventListener("reset", () => flagDialog.close());
find("#flag form").addEventListener("submit", submitFlag);
find("#more").addEventListener("click", () => stage.scrollBy({ top: stage.clientHeight * 0.8, behavior: "smooth" }));
stage.addEventListener("scroll", signalMore);
new ResizeObserver(fitPair).observe(stage);
addEventListener("keydown", onKeyDown);
addEventListener("online", () => sender.sync());
document.addEventListener("visibilitychange", () => {
  if (!document.hidden) sender.sync();
});
addEventListener("beforeunload", (event) => {
  if (outbox.votes && !outbox.survivesTab) event.preventDefault();
});

render();
sender.sync();
