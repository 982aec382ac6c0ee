// The second click of a double click presses nothing: by then another sentence may be under the pointer.
"use strict";

(() => {
  const DOUBLE_CLICK_MS = 400;
  const NEAR_PX = 5;

  document.addEventListener(
    "click",
    (event) => {
      const button = event.target.closest("button");
      if (!button?.form || !event.detail) return;
      // The browser's own count of clicks may start again on a new page, and for taps.
      const click = { time: Date.now(), x: event.clientX, y: event.clientY };
      const last = JSON.parse(sessionStorage.getItem("last click"));
      const near = last && Math.hypot(click.x - last.x, click.y - last.y) < NEAR_PX;
      const again = near && Math.abs(click.time - last.time) < DOUBLE_CLICK_MS;
      if (event.detail > 1 || (again && button.dataset.key)) {
        event.preventDefault();
        button.blur();
      } else {
        sessionStorage.setItem("last click", JSON.stringify(click));
      }
    },
    true,
  );
})();
