// Buttons that copy a text field. Browsers offer the clipboard only over HTTPS and on localhost.
"use strict";

for (const button of document.querySelectorAll("[data-copies]")) {
  button.hidden = !navigator.clipboard;
  button.addEventListener("click", async () => {
    await navigator.clipboard.writeText(document.getElementById(button.dataset.copies).value);
    for (const each of document.querySelectorAll("[data-copies]")) {
      each.nextElementSibling.textContent = each === button ? button.dataset.done : "";
    }
  });
}
