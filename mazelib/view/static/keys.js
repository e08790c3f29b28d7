// Who gets a key: an element with `data-own-keys`, then the widget, and hardly ever the notebook.

function hasModifier(event) {
  return event.ctrlKey || event.metaKey || event.altKey;
}

// `handle` says whether it used the key. It comes before the slider, which has keys of its own,
// but after an element with `data-own-keys`, which keeps a key by calling `preventDefault`.
function listenForKeys(root, handle, type = "keydown") {
  for (const isOnTheWayDown of [true, false]) {
    const listener = (event) => {
      const hasOwnKeys = event.target.closest("[data-own-keys]") !== null;
      if (hasOwnKeys === isOnTheWayDown || event.defaultPrevented || !handle(event)) return;
      event.preventDefault();
      event.stopPropagation();
    };
    root.addEventListener(type, listener, isOnTheWayDown);
  }
}

// Any click in a widget gives it the focus. The notebook then gets only the keys that run the cell
// or save: its other shortcuts, such as X, D D and Ctrl+Backspace, would cut, delete or merge cells.
function keepKeysFromNotebook(box) {
  box.tabIndex = -1;
  box.addEventListener("pointerdown", ({ target }) => {
    target.closest("button, select, [tabindex], [contenteditable]").focus({ preventScroll: true });
  });
  // The notebook would give the focus to the cell.
  for (const type of ["mousedown", "click"]) box.addEventListener(type, (event) => event.stopPropagation());
  box.addEventListener("keydown", (event) => {
    const runs = event.key === "Enter" && (event.shiftKey || hasModifier(event));
    const saves = event.key === "s" && (event.ctrlKey || event.metaKey);
    if (!runs && !saves) event.stopPropagation();
    if (event.key !== "Escape" || event.defaultPrevented) return;
    event.target.blur();
    box.parentElement.closest("[tabindex]")?.focus({ preventScroll: true });
  });
}
