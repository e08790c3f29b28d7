// The browser's half of quiz.py. It reports only answers that were meant.
const ANSWERS = { up: "↑ Up", down: "↓ Down", left: "← Left", right: "→ Right", pop: "Pop" };
const KEYS = { ArrowUp: "up", ArrowDown: "down", ArrowLeft: "left", ArrowRight: "right", p: "pop", P: "pop", Backspace: "pop" };
const HELP = "After a click in the quiz, an arrow key pushes that way, and P pops.";
const MAX_SLIP = 8; // pixels that a pointer may move, and still make a click

function render({ model, el }) {
  const connection = new Connection(model, el);
  const lane = new LaneView(model.get("setup"));
  const input = new MazeInput(model.get("setup").geometry, `Maze. ${HELP}`);
  let question = null;

  function show(frame) {
    input.show(frame.pictures[0]);
    lane.show({ ...frame, pictures: [input.root] });
  }

  async function load() {
    const sent = model.get("frame");
    const [now, right, wrong] = await Promise.all([sent.now, sent.right, sent.wrong].map((one) => one && loadLane(one)));
    if (sent !== model.get("frame")) return;
    question = { key: sent.key, right, wrong };
    if (now) show(now);
    for (const control of buttons) enable(control, Boolean(sent.key));
  }

  // The kernel keeps the score. The verdict that it sent ahead is shown in the meantime.
  function answer(guess) {
    if (question?.key && connection.isIdle) {
      const { word, cell } = question.key;
      show(guess === word || isSame(guess, cell) ? question.right : question.wrong);
    }
    connection.report(guess);
  }

  const buttons = Object.entries(ANSWERS).map(([guess, label]) => button(label, () => answer(guess)));
  const restart = button("Start again", () => connection.report("restart"));
  el.prepend(element("div", { class: "ml-controls" }, ...buttons, restart));
  el.append(element("div", { class: "ml-lanes ml-alone" }, lane.root), element("small", { class: "ml-help" }, HELP));

  let press = null;
  input.root.onpointerdown = ({ clientX, clientY }) => {
    press = { clientX, clientY, hadFocus: el.closest(".ml-live").contains(document.activeElement) };
  };
  input.root.onclick = (click) => {
    if (!press || click.detail > 1) return; // a double click on a cell is one answer
    const cell = input.cellAt(click);
    const slip = Math.hypot(click.clientX - press.clientX, click.clientY - press.clientY);
    // A first click that is nowhere near an answer was made to get the keyboard.
    const isMeant = press.hadFocus || question.key?.near.some((near) => isSame(near, cell));
    if (isMeant && slip <= MAX_SLIP && input.contains(cell)) answer(cell);
  };
  const onKey = (event) => {
    if (!KEYS[event.key] || hasModifier(event)) return false;
    if (event.target === lane.source && ARROWS[event.key]) return false; // these scroll the code
    if (!event.repeat) answer(KEYS[event.key]);
    return true;
  };
  connection.box.then((box) => listenForKeys(box, onKey));

  model.on("change:frame", load);
  load();
}

export default { render };
