// Shows one lane's frames, as lane.py describes them. It knows no algorithm.

function element(tag, attributes = {}, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) made.setAttribute(name, value);
  made.append(...children);
  return made;
}

// Buttons are never `disabled`, since a disabled button drops the keyboard's focus.
function button(label, action, attributes = {}) {
  const made = element("button", { type: "button", ...attributes }, label);
  made.onclick = (event) => made.getAttribute("aria-disabled") !== "true" && action(event);
  return made;
}

function enable(control, isEnabled) {
  control.setAttribute("aria-disabled", !isEnabled);
}

// An <img> is loaded before it is shown, so that it never lags behind the text beside it.
function loadPicture(attributes) {
  const image = element("img", { decoding: "sync", draggable: false, ...attributes });
  return new Promise((resolve) => (image.onload = image.onerror = () => resolve(image)));
}

async function loadLane(frame) {
  return { ...frame, pictures: await Promise.all(frame.pictures.map(loadPicture)) };
}

// Like setting innerHTML, but it leaves alone what has not changed, which need not be painted again.
function setHtml(target, html) {
  const template = element("template");
  template.innerHTML = html;
  updateChildren(target, template.content);
}

function updateChildren(target, wanted) {
  const children = [...wanted.childNodes];
  while (target.childNodes.length > children.length) target.lastChild.remove();
  children.forEach((child, index) => {
    const old = target.childNodes[index];
    if (!old) target.append(child);
    else if (old.cloneNode().isEqualNode(child.cloneNode())) updateChildren(old, child);
    else old.replaceWith(child);
  });
}

// What stands in backticks is code.
function withCode(text) {
  const parts = text.split("`");
  return parts.length % 2 ? parts.map((part, index) => (index % 2 ? element("code", {}, part) : part)) : [text];
}

function sourceLine(text) {
  const indent = text.length - text.trimStart().length;
  return element("div", { style: `--indent:${indent}` }, text || " ");
}

class LaneView {
  constructor({ title, source, numbers = [] }) {
    this.caption = element("span");
    this.heading = element("div", { class: "ml-heading" }, element("b", {}, title), " ", this.caption);
    this.reason = element("div", { class: "ml-reason", "aria-live": "polite", "aria-atomic": true });
    this.chart = element("div", { class: "ml-overview" });
    this.pictures = element("div", { class: "ml-pictures" });
    this.panels = element("div", { class: "ml-panels" });
    this.source = element("div", { class: "ml-source", tabindex: 0, role: "group", "aria-label": "Code" });
    for (const line of source) this.source.append(sourceLine(line));
    this.source.classList.toggle("ml-numbered", numbers.length > 0);
    this.source.style.setProperty("--digits", String(Math.max(...numbers)).length);
    numbers.forEach((number, index) => (this.source.children[index].dataset.number = number || ""));
    const parts = [this.heading, this.reason, this.source, this.pictures, this.panels, this.chart];
    this.root = element("div", { class: "ml-lane", role: "group", "aria-label": title }, ...parts);
    this.root.classList.toggle("ml-long-lines", source.some((line) => line.length > 52));

    this.resizes = new ResizeObserver(([{ contentRect }]) => {
      if (contentRect.width === this.width) return;
      this.width = contentRect.width;
      requestAnimationFrame(() => {
        for (const part of parts) part.style.minHeight = "";
        this.settle();
      });
    });
    this.resizes.observe(this.root);
  }

  show(frame) {
    const [, position, total, rest] = frame.caption.match(/^(step [\d,]+(?= of))?( of [\d,]+)?(.*)/s);
    this.caption.replaceChildren(position ?? "", element("span", { class: "ml-future" }, total ?? ""), rest);
    this.source.dataset.lit = frame.line_caption;
    const words = withCode(frame.reason);
    if (frame.verdict) words.unshift(element("b", {}, frame.verdict), " ");
    if (frame.result) words.push(" ", element("b", {}, frame.result));
    this.reason.replaceChildren(...words);
    this.reason.classList.toggle("ml-wrong", Boolean(frame.wrong));
    const [pictures, shown] = [frame.pictures, this.pictures.children];
    const isSame = pictures.length === shown.length && pictures.every((picture, index) => picture === shown[index]);
    if (!isSame) this.pictures.replaceChildren(...pictures); // which would take the focus from them
    setHtml(this.panels, frame.panels);
    setHtml(this.chart, frame.chart);
    this.lit?.classList.remove("ml-lit");
    this.lit?.removeAttribute("aria-current");
    this.lit = this.source.children[frame.line];
    this.lit?.classList.add("ml-lit");
    this.lit?.setAttribute("aria-current", "step");
    this.settle();
  }

  // Text is never cut off, so a part may grow. It does not shrink again, or the page would jitter.
  settle() {
    const parts = [this.heading, this.reason, this.panels].filter((part) => !part.closest(".ml-side"));
    const heights = parts.map((part) => part.getBoundingClientRect().height);
    parts.forEach((part, index) => heights[index] && (part.style.minHeight = `${heights[index]}px`));
    if (!this.lit) return;
    const { source, lit } = this;
    const label = source.firstChild.offsetTop; // the height of the words above the code, which do not scroll
    if (label + lit.offsetHeight > source.clientHeight) source.style.minHeight = `${label + lit.offsetHeight + 8}px`;
    const top = lit.offsetTop - source.scrollTop;
    if (top < label || top + lit.offsetHeight > source.clientHeight) {
      source.scrollTop = lit.offsetTop - (source.clientHeight + label - lit.offsetHeight) / 2;
    }
  }
}
