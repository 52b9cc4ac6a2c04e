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
  if (form.ariaBusy === "true") event.preventDefault();
  form.ariaBusy = "true";
  setTimeout(() => (form.ariaBusy = null), 5000);
});
addEventListener("pageshow", () => document.querySelectorAll("form").forEach((form) => (form.ariaBusy = null)));
