// The browser's half of maze_input.py: show the picture, and report cells and keys.
const ARROWS = { ArrowUp: [-1, 0], ArrowDown: [1, 0], ArrowLeft: [0, -1], ArrowRight: [0, 1] };
const clamp = (value, length) => Math.max(0, Math.min(length - 1, value));

function render({ model, el }) {
  el.innerHTML = '<div class="ml-pad" tabindex="0" role="application"><img alt=""><i></i></div>';
  const pad = el.firstChild;
  const [image, ring] = pad.children;
  pad.setAttribute("aria-label", model.get("label"));
  pad.dataset.lmSuppressShortcuts = "true"; // or JupyterLab takes the arrow keys
  let cursor = [0, 0];
  let pressed = false;

  function draw() {
    const { width, height } = model.get("frame");
    URL.revokeObjectURL(image.src);
    image.src = URL.createObjectURL(new Blob([model.get("png")], { type: "image/png" }));
    Object.assign(image, { width, height, draggable: false });
    pad.style.width = `${Math.min(width / 1.5, (440 * width) / height)}px`;
    pad.dataset.frame = JSON.stringify(model.get("frame"));
  }

  function send(type, [row, col] = cursor) {
    const { left, top, cell, width, height, rows, cols } = model.get("frame");
    cursor = [clamp(row, rows), clamp(col, cols)];
    ring.style.cssText = `left:${(100 * (left + cursor[1] * cell)) / width}%;
      top:${(100 * (top + cursor[0] * cell)) / height}%; width:${(100 * cell) / width}%`;
    if (type) model.send({ type, cell: cursor });
  }

  function cellAt(event) {
    const { left, top, cell, width } = model.get("frame");
    const box = image.getBoundingClientRect();
    const zoom = width / box.width;
    const [y, x] = [(event.clientY - box.top) * zoom - top, (event.clientX - box.left) * zoom - left];
    return [Math.floor(y / cell), Math.floor(x / cell)];
  }

  function release() {
    if (pressed) send("up");
    pressed = false;
  }

  pad.onmousedown = (event) => event.stopPropagation(); // or the notebook takes the focus
  pad.onpointerdown = (event) => {
    const { rows, cols } = model.get("frame");
    const [row, col] = cellAt(event);
    pad.focus({ preventScroll: true });
    if (event.button || row !== clamp(row, rows) || col !== clamp(col, cols)) return;
    pad.setPointerCapture(event.pointerId);
    pressed = true;
    send("down", [row, col]);
  };
  pad.onpointermove = (event) => {
    if (pressed && event.buttons && `${cellAt(event)}` !== `${cursor}`) send("move", cellAt(event));
  };
  pad.onpointerup = pad.onpointercancel = pad.onblur = release;
  pad.onkeyup = (event) => event.key === "Shift" && release();

  pad.onkeydown = (event) => {
    const [arrow, key] = [ARROWS[event.key], event.key.toLowerCase()];
    if (model.get("has_cursor") && arrow) {
      if (event.shiftKey && !pressed) send("down");
      pressed = event.shiftKey;
      send(pressed && "move", [cursor[0] + arrow[0], cursor[1] + arrow[1]]);
    } else if (model.get("has_cursor") && key === " ") {
      send("down");
      send("up");
    } else if (arrow) {
      model.send({ type: "key", key: key.replace("arrow", "") });
    } else if (key === "z" && (event.ctrlKey || event.metaKey)) {
      model.send({ type: "key", key: "undo" });
    } else if ((key === "p" && !event.ctrlKey && !event.metaKey) || key === "backspace") {
      model.send({ type: "key", key: "pop" });
    } else {
      return;
    }
    event.preventDefault();
    event.stopPropagation();
  };

  model.on("change:png", draw);
  draw();
  if (model.get("has_cursor")) send(null);
  else ring.remove();
  return () => URL.revokeObjectURL(image.src);
}

export default { render };
