// The labelling page. An answer shows the next pair at once; sending happens behind it.
import { Outbox } from "./outbox.js";

const $ = (selector) => document.querySelector(selector);
const $$ = (selector) => [...document.querySelectorAll(selector)];
const config = JSON.parse($("#config").textContent);
const HOLD = 4;
const DOUBLE_TAP_MS = 350;

const outbox = new Outbox(config.member);
const queue = config.trial ?? []; // its first pair is on the screen, unless the person went back
const history = [];
let back = 0; // how many pairs they went back
let state = config.trial ? "done" : "loading";
let trouble = "";
let done = config.done + outbox.firstVotes;
let shown, shownAt, lastSaved, syncing, timer;
let failures = 0;
let lastTap = {};

const current = () => (back ? history.at(-back) : queue[0]);
const buttonOf = (label) => $$("[data-label]").find((button) => button.dataset.label === label);

function reveal(kind, value) {
  for (const element of $$(`[data-${kind}]`)) element.hidden = element.dataset[kind] !== value;
}

// A long pair is set smaller. If it still does not fit, a sign says that there is more below.
function fit() {
  const stage = $(".stage");
  stage.scrollTop = 0;
  for (const scale of [1, 0.9, 0.8]) {
    stage.style.setProperty("--scale", scale);
    if (stage.scrollHeight <= stage.clientHeight) break;
  }
  signalMore();
}

function signalMore() {
  const stage = $(".stage");
  $("#more").hidden = stage.scrollHeight - stage.scrollTop - stage.clientHeight < 12;
}

function render() {
  const pair = current();
  reveal("screen", pair ? "pair" : trouble ? "" : outbox.size || state === "open" ? "loading" : state);
  reveal("trouble", trouble);
  reveal("remark", pair?.flagged ? "flagged" : back ? "undo" : pair?.skipped ? "skipped" : "");
  reveal("skip", back ? "keep" : "skip");
  reveal("saving", failures && !trouble ? "offline" : outbox.votes ? "sending" : lastSaved ? "saved" : "");
  if (pair && pair !== shown) {
    for (const line of $$("[data-field]")) {
      const [before, target, after] = pair.marked?.[line.dataset.field] ?? [pair.fields[line.dataset.field]];
      line.replaceChildren(before);
      if (target) line.append(Object.assign(document.createElement("mark"), { textContent: target }), after);
    }
    fit();
    shownAt = performance.now();
  }
  shown = pair;
  for (const button of $$("[data-label]")) button.ariaPressed = back ? button.dataset.label === pair.label : null;
  if (lastSaved) {
    $("#last").textContent = buttonOf(lastSaved).querySelector("strong").textContent;
    $("#last").className = `tag ${buttonOf(lastSaved).className}`;
  }
  $("#unsent").hidden = !outbox.votes;
  $("#unsent b").textContent = outbox.votes;
  $("#undo").disabled = back === history.length;
  $("#skip").disabled = $("#open-flag").disabled = !pair;
  const finished = state === "done" && !queue.length && !outbox.size;
  const total = finished ? done : Math.max(config.done + config.left, done + queue.length);
  $("#count").textContent = config.left === null || !total ? done : `${done} / ${total}`;
  $("#progress").value = config.left === null || !total ? 0 : done / total;
}

// With no label, this skips the pair, or keeps its answer if the person went back to it.
function answer(label) {
  const pair = current();
  if (!pair) return;
  if (label && label !== pair.label) {
    done += !pair.label;
    pair.label = label;
    pair.revision = (pair.revision ?? 0) + 1;
    const seconds = Math.round((performance.now() - shownAt) / 100) / 10;
    if (!config.trial) outbox.put(pair.id, { label, revision: pair.revision, seconds });
  } else if (!back && !config.trial) {
    outbox.put(pair.id);
  }
  if (back) {
    back--;
    // A skipped pair may have come round again by the time that it is answered here.
    const again = pair.label ? queue.findIndex((other) => other.id === pair.id) : -1;
    if (again >= 0) queue.splice(again, 1);
  } else {
    const before = history.findIndex((other) => other.id === pair.id);
    if (before >= 0) history.splice(before, 1);
    history.push(queue.shift());
  }
  if (trouble === "refused") trouble = "";
  render();
  sync();
}

function undo() {
  back = Math.min(back + 1, history.length);
  render();
}

// Resolves to the server's final word, good or bad. Throws if it is worth trying again.
async function call(method, url, body) {
  const csrf = document.cookie.match(/\bcsrftoken=(\w+)/)?.[1] ?? config.csrf;
  const response = await fetch(url, {
    method,
    headers: { "Content-Type": "application/json", "X-CSRFToken": csrf, "X-Tercet-Member": config.member },
    body: JSON.stringify(body ?? {}),
    signal: AbortSignal.timeout?.(20000),
  });
  const data = await response.json();
  // Unsent votes are safe in the outbox, and the server sends a reloaded page on to the manual.
  if (response.headers.get("X-Tercet-Manual") === "new" && !outbox.size) location.reload();
  if (response.status === 401) trouble = "login";
  else if (response.ok && trouble === "login") trouble = "";
  if (!response.ok && ![400, 404, 409].includes(response.status)) {
    if (response.status === 403 || data.code === "disk_full") refuse(data);
    throw new Error(data.detail);
  }
  if (!response.ok) refuse(data);
  return response.ok ? data : null;
}

function refuse(data) {
  trouble = "refused";
  $("[data-trouble=refused]").textContent = data.detail ?? JSON.stringify(data);
}

async function send(entry) {
  const url = (entry.vote ? config.vote : config.skip).replace("ID", entry.id);
  const stored = await call(entry.vote ? "PUT" : "POST", url, entry.vote);
  const superseded = outbox.get(entry.id) !== entry;
  outbox.remove(entry);
  // Another tab answered first. A choice made just now is the later one, so it wins; an old one yields.
  if (entry.vote && stored && stored.label !== entry.vote.label && !superseded && Date.now() - entry.at < 5000) {
    Object.assign(stored, { label: entry.vote.label, revision: stored.revision + 1 });
    outbox.put(entry.id, { ...entry.vote, revision: stored.revision });
  }
  if (entry.vote) lastSaved = stored?.label;
  const pair = history.find((other) => other.id === entry.id);
  if (pair && stored?.revision >= pair.revision) Object.assign(pair, stored);
  if (entry.vote?.revision === 1 && !stored) done--;
  if (pair && entry.vote && !stored) pair.label = undefined;
}

async function refill() {
  const turn = await call("POST", config.next, { count: HOLD });
  if (!turn) throw new Error("refused");
  state = turn.state;
  const answered = (pair) => outbox.has(pair.id) || history.some((other) => other.id === pair.id && other.label);
  // Whatever is on the screen stays there.
  const rest = turn.assignments.filter((pair) => !answered(pair) && pair.id !== queue[0]?.id);
  queue.splice(1, Infinity, ...rest);
}

// One request at a time, so that answers arrive in order and `next` knows of them.
async function sync() {
  if (syncing || config.trial) return;
  syncing = true;
  clearTimeout(timer);
  try {
    do {
      while (outbox.size) {
        await send(outbox.first);
        failures = 0;
        render();
      }
      await refill();
      failures = 0;
      render();
    } while (outbox.size);
    if (!queue.length) timer = setTimeout(sync, state === "done" ? 60000 : 5000);
  } catch {
    timer = setTimeout(sync, Math.min(1000 * 2 ** failures++, 15000));
    render();
  }
  syncing = false;
}

async function toggleManual() {
  if ($("#manual").open) return $("#manual").close();
  $("#manual").showModal();
  const response = await fetch(config.manual).catch(() => null);
  if (response?.ok && !response.redirected) $("#manual-text").innerHTML = await response.text();
}

for (const button of $$("[data-label], #skip")) {
  button.addEventListener("click", (event) => {
    const doubled = event.detail && lastTap.button === button && event.timeStamp - lastTap.at < DOUBLE_TAP_MS;
    lastTap = { button, at: event.timeStamp };
    if (event.detail) button.blur(); // or the space bar would repeat it
    if (!doubled) answer(button.dataset.label);
  });
}
$(".stage").addEventListener("scroll", signalMore);
new ResizeObserver(fit).observe($(".stage"));
$("#more").addEventListener("click", () => $(".stage").scrollBy({ top: $(".stage").clientHeight * 0.8, behavior: "smooth" }));
$("#undo").addEventListener("click", undo);
$("#open-flag").addEventListener("click", () => $("#flag").showModal());
$("#flag form").addEventListener("reset", () => $("#flag").close());
$("#flag form").addEventListener("submit", async (event) => {
  event.preventDefault();
  const pair = current();
  const url = config.flag.replace("ID", pair.id);
  pair.flagged = config.trial || (await call("POST", url, { comment: $("#comment").value }).catch(() => null));
  $("#flag .error").hidden = Boolean(pair.flagged);
  if (pair.flagged) event.target.reset();
  render();
});
$("#open-manual").addEventListener("click", toggleManual);

addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || $("#flag").open) return;
  if (event.repeat) {
    if (event.key === "Enter") event.preventDefault();
    return;
  }
  // Digits go by their place on the keyboard, because a Slovak or French top row types letters.
  const byPlace = event.code.match(/^(?:Digit|Numpad|Key)(\w)$/)?.[1];
  const key = (/^[a-z0-9]$/i.test(event.key) ? event.key : (byPlace ?? event.key)).toLowerCase();
  const label = $$("[data-label]").find((button) => button.dataset.key === key)?.dataset.label;
  if (key === "m" || key === "?") toggleManual();
  else if ($("#manual").open) return;
  else if (label) answer(label);
  else if (key === "f") $("#open-flag").click();
  else if (key === "s") answer();
  else if (key === "u" || key === "backspace") undo();
  else return;
  event.preventDefault();
});
addEventListener("online", sync);
document.addEventListener("visibilitychange", () => document.hidden || sync());
addEventListener("beforeunload", (event) => outbox.votes && !outbox.kept && event.preventDefault());

render();
sync();
