// The player in a notebook. It keeps the frames around its step, so a key needs no round trip.
const REACH = 30; // the frames to keep ready each way
const REACH_UNTOUCHED = 8; // the same, until the reader shows an interest
const BATCH = 6; // frames in one request: a message costs the server and the page more than a frame
const SOON = 24; // a frame this high among the likeliest does not wait for a full batch
const MAX_ASKED = 18; // frames on their way: enough for 30 a second over a round trip of 400 ms
const MAX_URGENT = 2; // requests on their way for a step that the slider was on
const SLIDER_PAUSE = 150; // milliseconds between moves of the slider while a key is held: each is a message
const SLIDER_PAUSE_IN_PLAY = 500; // each move makes the notebook redraw, which costs Play a picture
const MAX_KEPT = 150;
const DOWNLOAD_TIME = 60_000; // milliseconds that the browser has to save an exported page

class FrameCache {
  constructor(connection) {
    this.connection = connection;
    this.kept = new Map(); // the least recently wanted comes first
    this.asked = new Set();
    this.urgent = new Set(); // steps that were asked for because the slider was on them
    this.awaited = new Set(); // steps that the slider has been on before they arrived
    this.reach = REACH_UNTOUCHED;
    this.questions = []; // for each, what to call with its answer
  }

  nearest(step) {
    return step;
  }

  answer(lane, tries, step) {
    this.connection.send({ question: this.questions.length, lane, tries, step });
    return new Promise((resolve) => this.questions.push(resolve));
  }

  get(step) {
    return this.kept.get(step);
  }

  async add(frame) {
    this.kept.set(frame.step, { ...frame, lanes: await Promise.all(frame.lanes.map(loadLane)) });
    this.asked.delete(frame.step);
    this.urgent.delete(frame.step);
    if (this.kept.size > MAX_KEPT) this.kept.delete(this.kept.keys().next().value);
  }

  // The steps that the reader may want next, the likeliest first.
  likely(player) {
    const { step, last, stride, isPlaying } = player;
    const frame = this.get(step);
    const steps = [step];
    if (step !== this.step) {
      this.lastMove = [-1, +1].find((presses) => player.ahead(this.step ?? step, presses) === step);
      this.step = step;
    }
    // A held key that has outrun its frames needs those ahead of it. But while the slider is
    // dragged, a long queue would only delay the frame that matters.
    const isCatchingUp = !frame && this.lastMove !== undefined;
    let reach = this.reach;
    if (!frame && !isCatchingUp) reach = this.asked.size ? 0 : 2;
    const moves = isPlaying ? [stride] : isCatchingUp ? [this.lastMove] : [+1, -1];
    let ends = moves.map(() => step);
    for (let distance = 1; distance <= reach; distance++) {
      ends = ends.map((end, index) => player.ahead(end, moves[index]));
      steps.push(...ends);
      if (distance === 2 && frame && !isPlaying) steps.push(...frame.targets.flat());
    }
    const inRange = steps.filter((step) => step !== null && step >= 0).map((step) => Math.min(step, last));
    return [...new Set(inRange)];
  }

  want(player) {
    const likely = this.likely(player);
    for (const step of likely.filter((step) => this.kept.has(step))) {
      const frame = this.get(step);
      this.kept.delete(step);
      this.kept.set(step, frame);
    }
    const isMissing = (step) => !this.kept.has(step) && !this.asked.has(step);
    if (isMissing(player.step) && this.urgent.size < MAX_URGENT) {
      this.urgent.add(player.step);
      this.ask([player.step]);
    }
    if (this.asked.has(player.step)) this.awaited.add(player.step);
    const missing = likely.filter((step) => isMissing(step) && step !== player.step);
    const isNeededSoon = likely.slice(0, SOON).includes(missing[0]);
    const isWorthAsking = missing.length >= BATCH || isNeededSoon;
    if (isWorthAsking && this.asked.size + BATCH <= MAX_ASKED) this.ask(missing.slice(0, BATCH));
    player.stage.dataset.kept = this.kept.size;
  }

  ask(steps) {
    for (const step of steps) this.asked.add(step);
    this.connection.send({ steps });
  }
}

function render({ model, el }) {
  const connection = new Connection(model, el);
  const frames = new FrameCache(connection);
  const player = new Player(model.get("setup"), frames, model.get("step"), moveSlider);

  let pause = null;
  let readout = null;
  // At rest the slider is never behind. A late move would pull its handle from under the pointer.
  function moveSlider() {
    if (readout) readout.textContent = player.step;
    const isRunning = player.isPlaying || player.isKeyHeld;
    if ((pause && isRunning) || model.get("step") === player.step) return;
    clearTimeout(pause);
    pause = isRunning && setTimeout(() => {
      pause = null;
      moveSlider();
    }, player.isPlaying ? SLIDER_PAUSE_IN_PLAY : SLIDER_PAUSE);
    model.set("step", player.step); // a link in the browser passes this on to the IntSlider
  }

  const exportButton = button("Export", () => {
    enable(exportButton, false);
    exportButton.textContent = "Exporting…";
    connection.send({ export: true });
  }, { class: "ml-export", title: "Download this player as one web page, which needs no Python" });
  player.moreControls?.append(exportButton);
  function download({ page, refusal }) {
    enable(exportButton, true);
    exportButton.textContent = "Export";
    if (refusal) return (connection.notice.textContent = refusal);
    const href = URL.createObjectURL(new Blob([page], { type: "text/html" }));
    element("a", { href, download: "run.html" }).click();
    setTimeout(() => URL.revokeObjectURL(href), DOWNLOAD_TIME);
  }

  // A kernel that is busy with later cells is no news until the reader lacks a frame.
  connection.onSilence = () => {
    frames.asked.clear();
    frames.urgent.clear();
    connection.setWaiting(player.isPlaying || !frames.get(player.step));
  };
  el.prepend(player.controls);
  el.append(player.stage);

  async function receive(frame, isUnasked) {
    await frames.add(frame);
    // When the slider has moved on already, a frame from along its way is better than none.
    const wasOnSlider = frames.awaited.delete(frame.step) || isUnasked;
    if (wasOnSlider && !frames.get(player.step)) player.show(frames.get(frame.step));
    player.update();
  }
  model.on("msg:custom", async ({ reply, progress }) => {
    if (!reply) return (exportButton.textContent = `Exporting… ${Math.floor(100 * progress)}%`);
    await Promise.all(reply.filter((part) => part.lanes).map((frame) => receive(frame, false)));
    reply.filter((part) => part.page || part.refusal).forEach(download);
    for (const { question, answer } of reply) frames.questions[question]?.(answer);
  });
  model.on("change:frame", () => receive(model.get("frame"), true));
  model.on("change:step", () => {
    frames.reach = REACH;
    player.follow(model.get("step"));
  });
  receive(model.get("frame"), true);

  connection.box.then((box) => {
    readout = box.querySelector(".widget-readout");
    player.listenForKeys(box);
    box.addEventListener("focusin", () => {
      frames.reach = REACH;
      frames.want(player);
    });
    box.querySelector(".noUi-handle, .ui-slider-handle")?.setAttribute("aria-label", "Step");
  });
  return () => player.play(false);
}

export default { render };
