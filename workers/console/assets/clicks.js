// One gesture makes one decision. This runs before the page is drawn, so that no click comes ahead of it.
(() => {
  /** Nobody has read a page in less than this. */
  const GLANCE_MS = 800;
  const SAME_SPOT_PX = 40;
  const earlier = JSON.parse(sessionStorage.getItem("last-click"));
  sessionStorage.removeItem("last-click");
  let shownAt = Number.POSITIVE_INFINITY;
  let sentAt = Number.NEGATIVE_INFINITY;

  addEventListener("pageshow", () => {
    shownAt = performance.now();
    sentAt = Number.NEGATIVE_INFINITY;
  });

  // The second half of a double click lands on the page that the first half opened.
  addEventListener("click", (event) => {
    if (event.detail === 0) return;
    const { screenX: x, screenY: y } = event;
    const isEcho =
      earlier && Math.hypot(x - earlier.x, y - earlier.y) < SAME_SPOT_PX && performance.now() - shownAt < GLANCE_MS;
    if (isEcho && event.target.closest("form[method=post] button")) event.preventDefault();
    else sessionStorage.setItem("last-click", JSON.stringify({ x, y }));
  });

  // A request may be stopped or may fail, so the form is closed only for a moment. The server refuses a second decision.
  addEventListener("submit", (event) => {
    if (performance.now() - sentAt < GLANCE_MS) event.preventDefault();
    else sentAt = performance.now();
  });
})();
