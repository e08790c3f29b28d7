// A widget's line to the kernel, and what the reader sees when that line is slow or gone.
const PATIENCE = 3000; // milliseconds without an answer, before we say so
const WAITING = "Waiting for the kernel. If it has stopped or restarted, run every cell from the top down to this one.";

class Connection {
  constructor(model, el) {
    this.model = model;
    this.unanswered = 0;
    this.queue = [];
    this.notice = element("div", { class: "ml-notice", role: "status" });
    const style = element("style");
    el.append(style, this.notice);

    // The still picture is hidden only while this view is on the page and has a kernel.
    const showOneOfThem = () => {
      const isAlive = el.closest(".ml-live:not(.jupyter-widgets-disconnected)");
      style.textContent = isAlive ? `.${model.get("still_id")} { display: none; }` : "";
    };
    new ResizeObserver(showOneOfThem).observe(this.notice);
    model.on("comm_live_update", () => setTimeout(showOneOfThem));

    // The box around this view, and around a player's slider, can be reached once it is on the page.
    this.box = new Promise((resolve) => {
      new ResizeObserver(() => el.closest(".ml-live") && resolve(el.closest(".ml-live"))).observe(this.notice);
    });
    this.box.then(keepKeysFromNotebook);

    model.on("msg:custom", (message) => {
      if ("reply" in message) this.unanswered = Math.max(0, this.unanswered - 1);
      this.setWaiting(false);
      this.watch();
      this.flush();
    });
  }

  get isIdle() {
    return this.unanswered === 0 && this.queue.length === 0;
  }

  send(message) {
    this.unanswered += 1;
    if (this.unanswered === 1) this.watch();
    this.model.send(message);
  }

  // Events that happen while the kernel is at work go together, so a slow link builds no backlog.
  report(event) {
    this.queue.push(event);
    this.flush();
  }

  flush() {
    if (this.unanswered === 0 && this.queue.length) this.send({ events: this.queue.splice(0) });
  }

  watch() {
    clearTimeout(this.timer);
    if (this.unanswered === 0) return;
    this.timer = setTimeout(() => {
      this.unanswered = 0; // the message may have been lost, so do not hold later ones back
      this.onSilence();
    }, PATIENCE);
  }

  onSilence() {
    this.setWaiting(true);
  }

  setWaiting(isWaiting) {
    if (isWaiting || this.notice.textContent) this.notice.textContent = isWaiting ? WAITING : "";
  }
}
