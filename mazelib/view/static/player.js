// The player's controls, for the notebook and the exported page alike.
// `frames.get(step)` gives a frame or undefined, and `frames.want(player)` hears of every move.
// `frames.nearest(step, direction)` gives a step that it has, and `frames.answer` answers a question.
const SPEEDS = [1, 2, 5, 10, 30, 100, 1000, 10000, 100000]; // steps a second
const PICTURES_A_SECOND = 30; // beyond this, Play skips steps
const SECONDS_TO_PLAY = 60; // it opens at the slowest speed that ends within this time
const PLAY = "▶\uFE0E Play"; // the selector keeps the triangle from turning into an emoji

class Player {
  constructor(setup, frames, step, onMove) {
    Object.assign(this, { last: setup.last, frames, step, onMove, moves: [], timer: null, trail: [] });
    this.lanes = setup.lanes.map((lane, index) => {
      if (!lane.index) return new LaneView(lane);
      return new ProgramLaneView(lane, { ask: (tries) => this.ask(index, tries), goTo: (...to) => this.goTo(...to), goBack: () => this.goBack() });
    });
    this.passing = new Passing(setup.lanes.length === 1 ? setup.lanes[0].index?.passed : []);
    const kind = this.lanes.length === 1 ? "ml-alone" : "ml-shared";
    this.stage = element("div", { class: `ml-lanes ${kind}`, tabindex: -1 });
    this.stage.append(...this.lanes.map((lane) => lane.root));
    this.stage.onclick = ({ target }) => {
      const link = target.closest("[data-goes-to]");
      if (link) this.goTo(stepOfLink(link, this.step), link.dataset.remark);
    };

    this.playButton = button(PLAY, () => this.play(!this.isPlaying), { class: "ml-play" });
    this.backButton = button("‹ Back", () => this.stepBy(-1));
    this.stepButton = button("Step ›", () => this.stepBy(+1));
    this.jumpKinds = setup.jumps.map(({ kind }) => kind);
    this.jumpButtons = setup.jumps.map(({ back, forward }, index) => [
      button("«", () => this.jump(index, 0), { "aria-label": back, title: back }),
      button(forward, () => this.jump(index, 1)),
    ]);
    this.speed = element("select", { "aria-label": "Speed" });
    for (const speed of SPEEDS) {
      this.speed.add(new Option(`${speed.toLocaleString("en")} ${speed > 1 ? "steps" : "step"}/s`, speed));
    }
    const shown = this.passing.bounds.reduce((sum, bound, index) => sum + (index % 2 ? -bound : bound), this.last);
    this.speed.value = SPEEDS.slice(1).find((speed) => shown <= SECONDS_TO_PLAY * speed) ?? SPEEDS.at(-1);
    this.speed.onchange = () => this.isPlaying && this.play(true);
    const jumps = this.jumpButtons.map((pair) => element("span", { class: "ml-pair" }, ...pair));
    if (this.passing.bounds.length) {
      const title = "Also step into the calls that change no picture (key: I)";
      this.insideButton = button("Go inside", () => this.goInside(this.passing.isOn), { "aria-pressed": false, title });
      jumps.push(this.insideButton);
    }
    const title = "Fill the screen, and hide what is still to come (key: F)";
    this.presentButton = button("Present", () => this.present(!this.isPresenting), { "aria-pressed": false, title });
    // A program has many buttons. They get a row of their own, so that the slider stays wide.
    this.moreControls = jumps.length > 1 ? element("div", { class: "ml-more-controls" }, ...jumps) : null;
    const first = [this.playButton, this.backButton, this.stepButton, ...(this.moreControls ? [] : jumps)];
    this.controls = element("div", { class: "ml-controls" }, ...first, this.speed, this.presentButton, this.moreControls ?? "");
  }

  get isPresenting() {
    return this.stage.closest(".ml-present") !== null;
  }

  // Where a browser refuses the full screen, as in some frames, the player fills its window.
  present(isOn) {
    const box = this.stage.closest(".ml-live");
    box.classList.toggle("ml-present", isOn);
    this.presentButton.setAttribute("aria-pressed", isOn);
    box.onfullscreenchange = () => document.fullscreenElement !== box && this.isPresenting && this.present(false);
    if (isOn) box.requestFullscreen?.().catch(() => {});
    else if (document.fullscreenElement === box) document.exitFullscreen();
    this.stage.focus({ preventScroll: true });
  }

  get isPlaying() {
    return this.timer !== null;
  }

  get stride() {
    return Math.max(1, Math.floor(this.speed.value / PICTURES_A_SECOND));
  }

  goInside(isInside) {
    this.passing.isOn = !isInside;
    this.insideButton.setAttribute("aria-pressed", isInside);
    this.update();
  }

  // The step that so many presses of a key lead to.
  ahead(step, presses) {
    const direction = Math.sign(presses);
    for (let press = 0; press < Math.abs(presses); press++) {
      step = this.frames.nearest(this.passing.next(step, direction), direction);
    }
    return Math.max(0, Math.min(this.last, step));
  }

  stepBy(presses) {
    this.move(() => this.ahead(this.step, presses));
  }

  async ask(lane, tries) {
    this.play(false);
    this.question = tries;
    const step = await this.frames.answer(lane, tries, this.step);
    if (step !== null && this.question === tries) this.goTo(step); // unless a later move has won
  }

  // Go to the step that a click asks for, and remember the way back. A page may lack that step.
  goTo(step, remark = "") {
    if (this.frames.nearest(step, +1) !== step) {
      return this.showTrail(`This page does not hold step ${step.toLocaleString("en")}. Watch the program in a notebook to go there.`);
    }
    if (step === this.step) return this.showTrail(remark || "This is that step.");
    this.trail.push(this.step);
    this.move(() => step);
    this.showTrail(remark);
  }

  goBack() {
    const step = this.trail.pop();
    if (step !== undefined) this.move(() => step);
  }

  showTrail(remark = "") {
    for (const lane of this.lanes) lane.showTrail?.(this.trail.at(-1), remark);
  }

  jump(index, direction) {
    this.move((frame) => frame && (frame.targets[index][direction] ?? this.step));
  }

  // Every control pauses. A jump waits for the frame that names its target, and later moves wait too.
  move(findTarget) {
    this.play(false);
    this.moves.push(findTarget);
    this.update();
  }

  // The slider has moved.
  follow(step) {
    if (step === this.step) return;
    this.moves = [];
    this.showTrail();
    this.question = null;
    this.step = step;
    this.play(false);
    this.update();
  }

  setStep(step) {
    this.question = null;
    this.showTrail();
    this.step = this.frames.nearest(Math.max(0, Math.min(this.last, step)), step - this.step);
    this.onMove(this.step);
  }

  update() {
    while (this.moves.length) {
      const target = this.moves[0](this.frames.get(this.step));
      if (target === undefined) break;
      this.moves.shift();
      this.setStep(target);
    }
    const frame = this.frames.get(this.step);
    if (frame) this.show(frame);
    enable(this.backButton, this.step > 0);
    enable(this.stepButton, this.step < this.last);
    this.jumpButtons.forEach((pair, index) =>
      pair.forEach((control, direction) => enable(control, frame?.targets[index][direction] !== null)),
    );
    this.frames.want(this);
  }

  show(frame) {
    if (frame.step === this.shown) return;
    this.shown = this.stage.dataset.step = frame.step;
    const hadFocus = this.stage.contains(document.activeElement);
    this.lanes.forEach((lane, index) => lane.show(frame.lanes[index], frame.step));
    // The row that had the focus may be gone now.
    if (hadFocus && !this.stage.contains(document.activeElement)) this.stage.focus({ preventScroll: true });
  }

  play(isOn) {
    if (!isOn && !this.isPlaying) return;
    clearInterval(this.timer);
    this.timer = isOn ? setInterval(() => this.tick(), (1000 * this.stride) / this.speed.value) : null;
    this.playButton.textContent = isOn ? "Pause" : PLAY;
    // A screen reader could not keep up with Play.
    for (const lane of this.lanes) lane.reason.setAttribute("aria-live", isOn ? "off" : "polite");
    if (!isOn) return this.onMove(this.step);
    if (this.step === this.last) this.setStep(0);
    this.update();
  }

  // Play waits for a late frame, so Pause and Back always start from the step that is on screen.
  tick() {
    const next = this.ahead(this.step, this.stride);
    if (!this.frames.get(next)) return this.frames.want(this);
    if (next === this.last) this.play(false);
    this.setStep(next);
    this.update();
  }

  listenForKeys(root) {
    const backtrack = this.jumpButtons[this.jumpKinds.indexOf("backtrack")];
    const actions = {
      ArrowLeft: () => this.stepBy(-1),
      ArrowRight: () => this.stepBy(+1),
      Home: () => this.move(() => 0),
      End: () => this.move(() => this.last),
      " ": () => this.play(!this.isPlaying),
      Backspace: () => this.goBack(),
      b: () => backtrack?.[1].click(),
      f: () => this.present(!this.isPresenting),
      i: () => this.insideButton?.click(),
      B: () => backtrack?.[0].click(),
    };
    // Space presses a button that was reached by Tab. After a click on one, it plays.
    let clicked = null;
    root.addEventListener("pointerdown", (event) => (clicked = event.target));
    const onKey = (event) => {
      const { key, target } = event;
      if (key === "Tab") clicked = null;
      if (key === "Enter" && !event.shiftKey && !hasModifier(event) && target.matches("[data-goes-to]")) {
        if (event.type === "keydown") target.click();
        return true;
      }
      if (key === "Escape" && this.isPresenting) {
        this.present(false);
        return true;
      }
      // The slider has read a typed step number by now.
      if (key === "Enter" && event.type === "keyup" && target.isContentEditable) this.stage.focus({ preventScroll: true });
      this.isKeyHeld = event.type === "keydown" && event.repeat;
      if (event.type === "keyup" && !target.isContentEditable) this.onMove(this.step);
      if (!actions[key] || hasModifier(event) || target.isContentEditable) return false;
      if (key === " " && target.matches("button, select") && target !== clicked) return false;
      if (event.type === "keydown" && !(key === " " && event.repeat)) actions[key]();
      return true;
    };
    listenForKeys(root, onKey);
    listenForKeys(root, onKey, "keyup"); // Firefox presses a button when Space comes up
  }
}
