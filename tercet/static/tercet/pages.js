// Small conveniences. Every page but the labelling one works without them.
for (const button of document.querySelectorAll("[data-copy]")) {
  button.addEventListener("click", async () => {
    const input = button.previousElementSibling;
    input.select();
    // The clipboard API exists only on HTTPS and localhost.
    await (navigator.clipboard?.writeText(input.value) ?? document.execCommand("copy"));
    button.textContent = "Copied";
  });
}

// A second click on a slow form would send it twice.
document.addEventListener("submit", (event) => {
  const form = event.target;
  if (form.method !== "post") return;
  const question = event.submitter?.dataset.confirm ?? form.dataset.confirm;
  if (question && !confirm(question)) return event.preventDefault();
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 5000);
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));

// The second half of a double tap must not answer the next question. The clock starts with the first half.
document.querySelector(".choices")?.addEventListener("click", (event) => {
  if (event.detail && event.timeStamp < 500) event.preventDefault();
});

// Only the labelling page sends the votes that wait in this browser.
for (const notice of document.querySelectorAll("[data-unsent]")) {
  try {
    notice.hidden = !Object.keys(localStorage).some((key) => key.startsWith(`tercet:${notice.dataset.unsent}:`));
  } catch {} // with no storage, nothing can be waiting
}

// Progress: fetch the page again and swap the moving part in, until the page is about something else.
async function poll(watched) {
  const response = await fetch(location.href, { headers: { "X-Tercet-Poll": "1" } }).catch(() => null);
  if (response?.ok) {
    const fresh = new DOMParser().parseFromString(await response.text(), "text/html").querySelector("[data-poll]");
    if (fresh?.dataset.poll !== watched.dataset.poll) return location.reload();
    watched.querySelector("[data-polled]").replaceWith(fresh.querySelector("[data-polled]"));
  }
  setTimeout(poll, 1500, watched);
}
const watched = document.querySelector("[data-poll]");
if (watched) setTimeout(poll, 700, watched);

// What is imported is what was previewed, so changed options must be previewed first.
document.querySelector("#options form")?.addEventListener("input", () => {
  const button = document.querySelector("#confirm");
  if (button) Object.assign(button, { disabled: true, textContent: "Read the file again first" });
});

// A key stands for a click on the element that names it. A label's key also moves on to the reason.
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.repeat) return;
  if (event.target.matches("input:not([type=radio]), textarea, select")) {
    if (event.key === "Escape") event.target.blur();
    return;
  }
  const key = /^[a-z]$/i.test(event.key) ? event.key.toUpperCase() : event.code.match(/^(?:Digit|Numpad|Key)(\w)$/)?.[1];
  const control = key && document.querySelector(`[aria-keyshortcuts="${key}"]`);
  if (!control) return;
  event.preventDefault();
  control.click();
  if (control.type === "radio") control.form.elements.reason.focus();
  else if (control.type === "text") control.focus();
});
