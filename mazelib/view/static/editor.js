// The browser's half of editor.py. It reports strokes, and marks them until the kernel answers.
const HELP =
  "Drag from an open cell to draw walls, or from a wall to erase. Drag S or G to move it. " +
  "By keyboard: arrows move, Space presses, Shift+arrows drag, Ctrl+Z undoes, and Escape leaves.";

// The kernel keeps the still picture up to date, but once the page is reloaded, JupyterLab no
// longer knows which output that is. So the picture is put into the notebook from here too.
function storeStill(model, { src, alt }) {
  for (const { outputs } of model.widget_manager?.context?.model?.cells ?? []) {
    for (let index = 0; index < (outputs?.length ?? 0); index++) {
      const html = `${outputs.get(index).data["text/html"]}`;
      if (!html.includes(model.get("still_id")) || html.includes(src)) continue;
      const data = {
        "text/html": html.replace(/src="[^"]*" alt="[^"]*"/, `src="${src}" alt="${alt}"`),
        "image/png": src.split(",")[1],
      };
      outputs.set(index, { output_type: "display_data", data, metadata: {} });
    }
  }
}

function render({ model, el }) {
  const connection = new Connection(model, el);
  const report = (kind, value = null) => connection.report([kind, value]);
  const input = new MazeInput(model.get("setup").geometry, `Maze. ${HELP}`);
  const [ring, trail] = [element("i", { class: "ml-cursor" }), element("div", { class: "ml-trail" })];
  input.root.append(trail, input.place(ring, [0, 0]));
  input.root.classList.add("ml-drawing");

  const algorithm = element("select", { "aria-label": "Search" });
  for (const name of model.get("setup").solvers) algorithm.add(new Option(name));
  algorithm.onchange = () => report("algorithm", algorithm.value);
  const undo = button("Undo", () => report("undo"));
  const clear = button("Clear", () => report("clear"), { title: "Remove every wall" });
  const [title, caption, status] = [element("b"), element("span"), element("small")];
  el.prepend(element("div", { class: "ml-controls" }, algorithm, undo, clear, status));
  el.append(
    element("div", { class: "ml-heading", "aria-live": "polite" }, title, " ", caption),
    input.root,
    element("small", { class: "ml-help" }, HELP),
  );

  async function load() {
    const frame = model.get("frame");
    if (!frame.picture) return;
    const image = await loadPicture(frame.picture);
    if (frame !== model.get("frame")) return;
    input.show(image);
    [title.textContent, caption.textContent, status.textContent] = [frame.title, frame.caption, frame.status];
    if (connection.isIdle) algorithm.value = frame.algorithm;
    enable(undo, frame.canUndo);
    if (pressedBy === null) storeStill(model, frame.picture);
  }

  let cursor = [0, 0];
  let pressedBy = null; // a pointer's id, or "keyboard"

  function moveTo(cell, kind) {
    cursor = input.clamp(cell);
    input.place(ring, cursor);
    if (!kind) return;
    trail.append(input.place(element("i"), cursor));
    enable(undo, true);
    report(kind, cursor);
  }

  function release() {
    if (pressedBy !== null) report("up");
    pressedBy = null;
  }

  input.root.onpointerdown = (event) => {
    if (!event.isPrimary || event.button !== 0) return; // such as a second finger
    ring.hidden = true;
    if (!input.contains(input.cellAt(event))) return;
    input.root.setPointerCapture(event.pointerId);
    pressedBy = event.pointerId;
    moveTo(input.cellAt(event), "down");
  };
  input.root.onpointermove = (event) => {
    if (event.pointerId !== pressedBy) return;
    const cell = input.clamp(input.cellAt(event));
    if (!isSame(cell, cursor)) moveTo(cell, "move");
  };
  input.root.onpointerup = input.root.onpointercancel = (event) => event.pointerId === pressedBy && release();
  input.root.onblur = () => {
    ring.hidden = false;
    release();
  };
  input.root.onkeyup = (event) => event.key === "Shift" && pressedBy === "keyboard" && release();

  const onKey = (event) => {
    const arrow = ARROWS[event.key];
    if (event.key === "z" && (event.ctrlKey || event.metaKey)) {
      report("undo");
    } else if (event.target.matches("button, select") || hasModifier(event)) {
      return false;
    } else if (arrow) {
      input.root.focus({ preventScroll: true });
      if (event.shiftKey && pressedBy === null) moveTo(cursor, "down");
      pressedBy = event.shiftKey ? "keyboard" : null;
      moveTo([cursor[0] + arrow[0], cursor[1] + arrow[1]], event.shiftKey && "move");
    } else if (event.key === " ") {
      moveTo(cursor, "down");
      report("up");
    } else {
      return false;
    }
    ring.hidden = false;
    return true;
  };
  connection.box.then((box) => listenForKeys(box, onKey));

  model.on("change:frame", load);
  model.on("msg:custom", () => {
    if (!connection.isIdle) return;
    trail.replaceChildren();
    enable(undo, model.get("frame").canUndo);
    if (pressedBy === null) storeStill(model, model.get("frame").picture);
  });
  load();
}

export default { render };
