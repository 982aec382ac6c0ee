// Saves the holder of a notice from pasting the link by hand.
"use strict";

function openNotice() {
  if (!location.hash || location.hash === "#main") return;
  const form = document.getElementById("open-notice");
  form.elements.link.value = location.hash;
  history.replaceState(null, "", location.pathname);
  form.submit();
}
openNotice();
addEventListener("hashchange", openNotice);
