// Marking a target by selecting it, and keeping drafts.
for (const area of document.querySelectorAll("form[data-mark] textarea[data-target]:enabled")) {
  const button = Object.assign(document.createElement("button"), { type: "button", className: "plain" });
  button.textContent = area.form.dataset.mark;
  button.addEventListener("click", () => {
    const bare = (text) => text.replace(/\[\[|\]\]/g, "");
    const { value, selectionStart: start, selectionEnd: end } = area;
    // A double click may take the space after a word with it.
    const [, lead, word, trail] = bare(value.slice(start, end)).match(/^(\s*)(.*?)(\s*)$/s);
    if (word) area.value = `${bare(value.slice(0, start))}${lead}[[${word}]]${trail}${bare(value.slice(end))}`;
    area.dispatchEvent(new Event("input", { bubbles: true }));
    area.focus();
  });
  area.after(button);
}

const form = document.querySelector("form[data-autosave]");
if (form) {
  let timer;
  const show = (state) => form.querySelectorAll("[data-draft]").forEach((sign) => (sign.hidden = sign.dataset.draft !== state));
  const save = async () => {
    clearTimeout(timer);
    timer = null;
    const body = new FormData(form);
    body.set("action", "autosave");
    const response = await fetch(location.href, { method: "POST", body, keepalive: true }).catch(() => null);
    show(response?.status === 204 ? "saved" : "unsaved");
    if (response?.status !== 204) timer ??= setTimeout(save, 5000);
  };
  form.addEventListener("input", () => {
    show("");
    clearTimeout(timer);
    timer = setTimeout(save, 600);
  });
  form.addEventListener("submit", () => (timer = clearTimeout(timer)));
  addEventListener("pagehide", () => timer && save());
}
