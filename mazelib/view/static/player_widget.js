// The player in a notebook. It keeps the frames around its step, so a key needs no round trip.
const REACH = 30; // the frames to keep ready each way
const REACH_UNTOUCHED = 8; // the same, until the reader shows an interest
const MAX_ASKED = 12; // frames on their way: enough for 30 a second over a 300 ms round trip
const MAX_KEPT = 150;

class FrameCache {
  constructor(connection) {
    this.connection = connection;
    this.kept = new Map(); // the least recently wanted comes first
    this.asked = new Set();
    this.urgent = new Set(); // steps that were asked for because the slider was on them
    this.reach = REACH_UNTOUCHED;
    connection.onSilence = () => this.asked.clear();
  }

  get(step) {
    return this.kept.get(step);
  }

  async add(frame) {
    this.kept.set(frame.step, { ...frame, lanes: await Promise.all(frame.lanes.map(loadLane)) });
    this.asked.delete(frame.step);
    if (this.kept.size > MAX_KEPT) this.kept.delete(this.kept.keys().next().value);
  }

  // The steps that the reader may want next, the likeliest first.
  likely({ step, last, stride, isPlaying }) {
    const frame = this.get(step);
    const steps = [step];
    // While the slider is dragged, a long queue would only delay the frame that matters.
    const reach = frame ? this.reach : this.asked.size ? 0 : 2;
    for (let distance = 1; distance <= reach; distance++) {
      if (isPlaying) steps.push(step + distance * stride);
      else steps.push(step + distance, step - distance);
      if (distance === 2 && frame && !isPlaying) steps.push(...frame.targets.flat());
    }
    const inRange = steps.filter((one) => one !== null && one >= 0).map((one) => Math.min(one, last));
    return [...new Set(inRange)];
  }

  want(player) {
    const steps = [];
    for (const step of this.likely(player)) {
      const frame = this.get(step);
      const room = step === player.step ? MAX_ASKED + 2 : MAX_ASKED;
      if (frame) {
        this.kept.delete(step);
        this.kept.set(step, frame);
      } else if (!this.asked.has(step) && this.asked.size < room) {
        this.asked.add(step);
        steps.push(step);
        if (step === player.step) this.urgent.add(step);
      }
    }
    if (steps.length) this.connection.send({ steps });
    player.stage.dataset.kept = this.kept.size;
  }
}

function render({ model, el }) {
  const frames = new FrameCache(new Connection(model, el));
  const player = new Player(model.get("setup"), frames, model.get("step"), (step) => {
    model.set("step", step); // a link in the browser passes this on to the IntSlider
    model.save_changes();
  });
  el.prepend(player.controls);
  el.append(player.stage);

  async function receive(frame, isUnasked) {
    await frames.add(frame);
    // When the slider has moved on already, a frame from along its way is better than none.
    const wasOnSlider = frames.urgent.delete(frame.step) || isUnasked;
    if (wasOnSlider && !frames.get(player.step)) player.show(frames.get(frame.step));
    player.update();
  }
  model.on("msg:custom", ({ frame }) => frame && receive(frame, false));
  model.on("change:frame", () => receive(model.get("frame"), true));
  model.on("change:step", () => {
    frames.reach = REACH;
    player.follow(model.get("step"));
  });
  receive(model.get("frame"), true);

  // The slider is a widget of its own, which can be reached once both are on the page.
  const attached = new ResizeObserver(() => {
    const box = el.closest(".ml-live");
    if (!box) return;
    attached.disconnect();
    player.listenForKeys(box);
    box.addEventListener("focusin", () => {
      frames.reach = REACH;
      frames.want(player);
    });
    box.querySelector(".noUi-handle, .ui-slider-handle")?.setAttribute("aria-label", "Step");
  });
  attached.observe(player.stage);
  return () => player.play(false);
}

export default { render };
