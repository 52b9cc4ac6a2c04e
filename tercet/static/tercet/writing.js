// A writer's form: marking a target by selecting it, and keeping drafts.

// The values are those of `data-draft` in write_pairs.html.
const Draft = Object.freeze({ TYPING: "", SAVED: "saved", UNSAVED: "unsaved" });
const TYPING_PAUSE_MS = 600;
const RETRY_MS = 5_000;

function addMarkButton(area) {
  const button = document.createElement("button");
  button.type = "button";
  button.className = "plain";
  button.textContent = area.form.dataset.mark;
  button.addEventListener("click", () => markSelection(area));
  area.after(button);
}

function markSelection(area) {
  const before = withoutMarks(area.value.slice(0, area.selectionStart));
  const selected = withoutMarks(area.value.slice(area.selectionStart, area.selectionEnd));
  const after = withoutMarks(area.value.slice(area.selectionEnd));
  // A double click may take the space after a word with it.
  const [, spaceBefore, word, spaceAfter] = selected.match(/^(\s*)(.*?)(\s*)$/s);
  if (word) area.value = `${before}${spaceBefore}[[${word}]]${spaceAfter}${after}`;
  area.dispatchEvent(new Event("input", { bubbles: true }));
  area.focus();
}

function withoutMarks(text) {
  return text.replace(/\[\[|\]\]/g, "");
}

function keepDrafts(form) {
  let plannedSave = null;

  function show(state) {
    for (const sign of form.querySelectorAll("[data-draft]")) sign.hidden = sign.dataset.draft !== state;
  }

  function cancelPlannedSave() {
    clearTimeout(plannedSave);
    plannedSave = null;
  }

  async function save() {
    cancelPlannedSave();
    const body = new FormData(form);
    body.set("action", "autosave");
    const response = await fetch(location.href, { method: "POST", body, keepalive: true }).catch(() => null);
    if (response?.status === 204) {
      show(Draft.SAVED);
    } else {
      show(Draft.UNSAVED);
      plannedSave ??= setTimeout(save, RETRY_MS);
    }
  }

  form.addEventListener("input", () => {
    show(Draft.TYPING);
    cancelPlannedSave();
    plannedSave = setTimeout(save, TYPING_PAUSE_MS);
  });
  form.addEventListener("submit", cancelPlannedSave);
  addEventListener("pagehide", () => {
    if (plannedSave) save();
  });
}

document.querySelectorAll("form[data-mark] textarea[data-target]:enabled").forEach(addMarkButton);
document.querySelectorAll("form[data-autosave]").forEach(keepDrafts);
