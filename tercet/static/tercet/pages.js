// Small conveniences. Every page but the labelling one works without them.
const BUSY_FORM_MS = 5_000;
const DOUBLE_TAP_MS = 500;
const FIRST_POLL_MS = 700;
const POLL_MS = 1_500;

async function copyInputBefore(button) {
  const input = button.previousElementSibling;
  input.select();
  // The clipboard API exists only on HTTPS and localhost.
  if (navigator.clipboard) await navigator.clipboard.writeText(input.value);
  else document.execCommand("copy");
  button.textContent = "Copied";
}

// Asks first where the form says so. A second click on a slow form would send it twice.
function guardSubmit(event) {
  const form = event.target;
  if (form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) {
    event.preventDefault();
    return;
  }
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(markIdle, BUSY_FORM_MS, form);
}

function markIdle(form) {
  form.ariaBusy = null;
}

// The second half of a double tap must not answer the next question. The clock starts with the first half.
function ignoreDoubleTap(event) {
  const isByPointer = event.detail > 0;
  if (isByPointer && event.timeStamp < DOUBLE_TAP_MS) event.preventDefault();
}

// Only the labelling page sends the votes that wait in this browser.
function hasUnsentVotes(member) {
  try {
    return Object.keys(localStorage).some((key) => key.startsWith(`tercet:${member}:`));
  } catch {
    return false; // with no storage, nothing can be waiting
  }
}

// Progress: fetch the page again and swap the moving part in, until the page is about something else.
async function poll(watched) {
  const response = await fetch(location.href, { headers: { "X-Tercet-Poll": "1" } }).catch(() => null);
  if (response?.ok) {
    const freshPage = new DOMParser().parseFromString(await response.text(), "text/html");
    const fresh = freshPage.querySelector("[data-poll]");
    if (fresh?.dataset.poll !== watched.dataset.poll) {
      location.reload();
      return;
    }
    watched.querySelector("[data-polled]").replaceWith(fresh.querySelector("[data-polled]"));
  }
  setTimeout(poll, POLL_MS, watched);
}

// What is imported is what was previewed, so changed options must be previewed first.
function disableImport() {
  const button = document.querySelector("#confirm");
  if (!button) return;
  button.disabled = true;
  button.textContent = "Read the file again first";
}

// A key stands for a click on the element that names it. A label's key also moves on to the reason.
function followShortcut(event) {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input:not([type=radio]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const key = shortcutOf(event);
  if (!key) return;
  const control = document.querySelector(`[aria-keyshortcuts="${key}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  if (control.type === "radio") control.form.elements.reason.focus();
  else if (control.type === "text") control.focus();
}

// Anything but a Latin letter goes by where it is on the keyboard.
function shortcutOf(event) {
  if (/^[a-z]$/i.test(event.key)) return event.key.toUpperCase();
  return event.code.match(/^(?:Digit|Numpad|Key)(\w)$/)?.[1];
}

for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", () => copyInputBefore(button));
}
for (const notice of document.querySelectorAll("[data-unsent]")) {
  notice.hidden = !hasUnsentVotes(notice.dataset.unsent);
}
document.addEventListener("submit", guardSubmit);
addEventListener("pageshow", () => document.querySelectorAll("form").forEach(markIdle));
addEventListener("keydown", followShortcut);
document.querySelector(".choices")?.addEventListener("click", ignoreDoubleTap);
document.querySelector("#options form")?.addEventListener("input", disableImport);

const watched = document.querySelector("[data-poll]");
if (watched) setTimeout(poll, FIRST_POLL_MS, watched);
