// A lane in which every value can be chosen, to go to the step that gave it. Python has written
// that step into each `data-goes-to` and `data-cells`. Only the runs of a line are asked for.

// A letter before a cell's step says why a click goes there. reachability.py writes these letters.
const CELL_REMARKS = {
  r: (cell) => `The search never entered ${cell}. It first read that cell at this step.`,
  n: (cell) => `The search never reached ${cell}. It was last nearby at this step.`,
};

// Up and Down move a mark among some items, and the other keys act on the marked one.
function makeChooser(list, label, getItems, actions) {
  let index = -1;
  const voice = element("span", { class: "ml-voice", "aria-live": "polite" });
  for (const [name, value] of Object.entries({ tabindex: 0, role: "group", "aria-label": label, "data-own-keys": "" })) {
    list.setAttribute(name, value);
  }
  const mark = () => {
    const items = getItems();
    for (const item of list.querySelectorAll(".ml-chosen")) item.classList.remove("ml-chosen");
    items[index]?.classList.add("ml-chosen");
    return items[index];
  };
  list.addEventListener("keydown", (event) => {
    if (hasModifier(event) || event.shiftKey) return;
    const items = getItems();
    const move = { ArrowUp: -1, ArrowDown: +1 }[event.key];
    if (move) {
      if (!items[index]) index = Math.max(0, items.findIndex((item) => item.matches(".ml-lit"))) - (move > 0);
      index = Math.max(0, Math.min(items.length - 1, index + move));
      mark()?.scrollIntoView({ block: "nearest" });
      voice.textContent = items[index]?.textContent ?? "";
    } else if (actions[event.key] && items[index]) actions[event.key](items[index], index);
    else return;
    event.preventDefault();
  });
  const choose = (first) => {
    index = first;
    mark();
  };
  return { voice, mark, choose };
}

// The parts of a test that ran are underlined, and each is followed by how it came out.
function markedLine(text, marks) {
  const letters = [...text];
  const parts = [];
  let done = 0;
  for (const { first, end, outcome, tag } of marks.sort((one, other) => one.first - other.first)) {
    if (first < done) continue;
    const attributes = { class: `ml-test ml-${outcome}`, "data-tag": tag };
    parts.push(letters.slice(done, first).join(""), element("span", attributes, letters.slice(first, end).join("")));
    done = end;
  }
  return [...parts, letters.slice(done).join("") || (parts.length ? "" : " ")];
}

class ProgramLaneView extends LaneView {
  // `player.ask(tries)`, `player.goTo(step, remark)` and `player.goBack()` move the player.
  constructor(setup, player) {
    super(setup);
    Object.assign(this, { player, text: setup.source, marked: [] });
    this.tree = element("div", { class: "ml-tree" });
    this.scene = element("div", { class: "ml-scene" });
    this.side = element("div", { class: "ml-side", tabindex: 0, role: "group", "aria-label": "Values" }, this.panels);
    const notes = element("div", { class: "ml-notes" });
    notes.innerHTML = setup.index.notes;
    this.root.classList.add("ml-program");
    const { sizes } = setup.index;
    const area = element("div", { class: "ml-area" }, this.scene, this.tree);
    this.fitting = new Fitting(area, this.scene, this.tree, sizes);
    this.root.classList.toggle("ml-plain", !sizes.sketches.length && !sizes.tree);
    this.words = element("div", { class: "ml-words" }, this.heading, this.reason, this.makeWhy(), this.source, this.side);
    this.root.replaceChildren(area, this.words, notes);
    this.numberLines(setup.index);
    // After a click with the mouse, the arrows step, and no part shows the keyboard's cursor.
    const onClick = ({ isTrusted, target }) => {
      if (isTrusted && target.closest("[data-goes-to]")) this.root.closest(".ml-lanes").focus({ preventScroll: true });
    };
    this.root.addEventListener("click", onClick, true);
    this.listenToValues();
    this.listenToScene();
    if (setup.index.hasTree) this.listenToTree();
    if (setup.index.printed.length) this.listPrinted(setup.index.printed);
  }

  // The values that the line reads, the way back, and a remark on the last click.
  makeWhy() {
    this.reads = element("div", { class: "ml-reads" });
    this.remark = element("b", { "aria-live": "polite" });
    this.backButton = button("", () => this.player.goBack(), { hidden: "", title: "Key: Backspace" });
    const label = "The values that this line reads. Up and Down choose one, and Enter goes to the step that gave it.";
    this.readsChooser = makeChooser(this.reads, label, () => linksIn(this.reads), { Enter: (link) => this.follow(link) });
    return element("div", { class: "ml-why" }, this.backButton, this.remark, this.reads, this.readsChooser.voice);
  }

  showTrail(step, remark) {
    this.backButton.hidden = step === undefined;
    this.backButton.textContent = `↩\uFE0E Back to step ${step?.toLocaleString("en")}`;
    this.remark.textContent = remark;
  }

  // With the keyboard, the next choice is among the values that the new line reads.
  follow(link) {
    link.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    this.reads.focus({ preventScroll: true });
    this.readsChooser.choose(0);
  }

  listenToValues() {
    const label = "Variables. Up and Down choose one, and Enter goes to the step that gave it its value.";
    this.valuesChooser = makeChooser(this.panels, label, () => linksIn(this.panels), { Enter: (link) => this.follow(link) });
    this.root.append(this.valuesChooser.voice);
  }

  listenToScene() {
    const cursor = element("div", { class: "ml-cursor-box" });
    const voice = element("span", { class: "ml-voice", "aria-live": "polite" });
    const label = "Pictures. The arrows choose a value, and Enter goes to the step that gave it.";
    for (const [name, value] of Object.entries({ tabindex: 0, role: "group", "aria-label": label, "data-own-keys": "" })) {
      this.scene.setAttribute(name, value);
    }
    this.root.append(cursor, voice);
    const distance = (box, x, y) => Math.hypot(box.x + box.width / 2 - x, box.y + box.height / 2 - y);
    const nearest = (targets, cost) => targets.reduce((best, target) => (!best || cost(target) < cost(best) ? target : best), null);
    const choose = (target) => (target.link ? target.link.dispatchEvent(new MouseEvent("click", { bubbles: true })) : this.player.goTo(target.step, target.remark));

    // A click beside the values, or on a mark over one, counts for the nearest.
    this.scene.onclick = ({ target, clientX, clientY }) => {
      if (target.closest("[data-goes-to]")) return;
      this.scene.closest(".ml-lanes").focus({ preventScroll: true }); // so that the arrows still step
      const svg = target.closest("svg");
      const found = svg && nearest(targetsIn(svg), ({ box }) => distance(box, clientX, clientY));
      if (found) choose(found);
    };

    let place = null; // of the keyboard's cursor, from the corner of the pictures
    const chosen = () => {
      const { x, y } = this.scene.getBoundingClientRect();
      const targets = targetsIn(this.scene);
      return place ? nearest(targets, ({ box }) => distance(box, x + place.x, y + place.y)) : targets[0];
    };
    this.showCursor = (target = document.activeElement === this.scene && chosen()) => {
      cursor.style.cssText = "display:none";
      if (!target) return;
      const [{ x, y, width, height }, scene, root] = [target.box, this.scene.getBoundingClientRect(), this.root.getBoundingClientRect()];
      place = { x: x + width / 2 - scene.x, y: y + height / 2 - scene.y };
      cursor.style.cssText = `left:${x - root.x}px;top:${y - root.y}px;width:${width}px;height:${height}px`;
      voice.textContent = target.name;
    };
    this.scene.onfocus = () => this.showCursor();
    this.scene.onkeydown = (event) => {
      const way = { ArrowUp: [0, -1], ArrowDown: [0, 1], ArrowLeft: [-1, 0], ArrowRight: [1, 0] }[event.key];
      if (hasModifier(event) || event.shiftKey || (!way && event.key !== "Enter") || !chosen()) return;
      event.preventDefault();
      const from = chosen();
      if (!way) {
        choose(from);
        return this.reads.focus({ preventScroll: true });
      }
      const [x, y] = [from.box.x + from.box.width / 2, from.box.y + from.box.height / 2];
      const ahead = ({ box }) => (box.x + box.width / 2 - x) * way[0] + (box.y + box.height / 2 - y) * way[1];
      const targets = targetsIn(this.scene).filter((target) => ahead(target) > 1);
      this.showCursor(nearest(targets, (target) => 3 * distance(target.box, x, y) - 2 * ahead(target)) ?? from);
    };
  }

  numberLines({ runs, blockers }) {
    const lines = [...this.source.children];
    const toRun = (index, isBack) => {
      if (blockers[index]) return this.player.goTo(...blockers[index]);
      this.player.ask([[`line ${index}`, isBack ? "before" : "after"], [`line ${index}`, isBack ? "last" : "first"]]);
    };
    lines.forEach((line, index) => {
      if (runs[index] === null) return;
      line.dataset.runs = runs[index] ? `${runs[index].toLocaleString("en")}×` : "never";
      line.title = runs[index] ? "Click: its next run. Click its number: its previous run." : "This line never ran. Click: what kept it from running.";
      line.onclick = (event) => {
        const isOnNumber = event.clientX - line.getBoundingClientRect().left < parseFloat(getComputedStyle(line, "::before").width) + 4;
        if (getSelection().isCollapsed) toRun(index, isOnNumber || event.shiftKey);
      };
      line.onmousedown = (event) => event.shiftKey && event.preventDefault(); // which would select text
    });
    const label = "Code. Up and Down choose a line, Enter goes to its next run, and Backspace to its previous one.";
    const actions = { Enter: (_, index) => toRun(index, false), Backspace: (_, index) => toRun(index, true) };
    this.root.append(makeChooser(this.source, label, () => lines, actions).voice);
  }

  listenToTree() {
    const label = "Search tree. Up and Down choose a node, Enter goes to its call, and Backspace to its return.";
    const actions = {
      Enter: (node) => node.dispatchEvent(new MouseEvent("click", { bubbles: true })),
      Backspace: (node) => this.player.goTo(Number(node.dataset.then ?? node.dataset.goesTo)),
    };
    const nodes = () => [...this.tree.querySelectorAll("[data-goes-to]")].sort((a, b) => a.dataset.goesTo - b.dataset.goesTo);
    this.treeChooser = makeChooser(this.tree, label, nodes, actions);
    this.root.append(this.treeChooser.voice);
    const anchor = ({ target }) => {
      const node = target.closest("[data-goes-to]");
      this.anchor = node && { ...node.dataset, box: node.querySelector("rect, text").getBoundingClientRect() };
    };
    this.tree.addEventListener("click", anchor, true);
  }

  // The tree may be laid out anew at the step of a click. It is shifted to keep the node in its place.
  keepNodeInPlace(step) {
    const svg = this.tree.firstElementChild;
    if (svg) svg.style.translate = "";
    if (![this.anchor?.goesTo, this.anchor?.then].includes(String(step))) return (this.anchor = null);
    const box = svg.querySelector(`[data-goes-to="${this.anchor.goesTo}"] > rect`)?.getBoundingClientRect();
    const middle = ({ x, y, width, height }) => [x + width / 2, y + height / 2];
    if (box) svg.style.translate = middle(this.anchor.box).map((old, axis) => `${old - middle(box)[axis]}px`).join(" ");
  }

  // All that the run prints is listed from the start, faintly, so that each line can be gone to.
  listPrinted(printed) {
    const kind = (text) => (text.includes(", ") ? "ml-wraps" : ""); // a list may wrap, but not a drawing
    const row = ([, text, step]) => element("div", { class: `ml-printed ml-code ${kind(text)}`, "data-goes-to": step }, text || " ");
    this.printed = element("div", { class: "ml-output" }, ...printed.map(row));
    this.printedSteps = printed.map(([step]) => step);
    this.printedCount = 0;
    const heading = element("div", {}, element("b", {}, "Printed"), " ", element("small", {}, "lines in italics are not printed yet"));
    const label = "Printed. Up and Down choose a line, and Enter goes to the step that printed it.";
    const { voice } = makeChooser(this.printed, label, () => [...this.printed.children], { Enter: (line) => this.follow(line) });
    this.side.append(element("div", { class: "ml-box" }, heading, this.printed));
    this.root.append(voice);
  }

  show(frame, step) {
    for (const index of this.marked) this.source.children[index].textContent = this.text[index] || " ";
    this.marked = [...new Set(frame.tests.map(({ line }) => line))];
    for (const index of this.marked) {
      const marks = frame.tests.filter(({ line }) => line === index);
      this.source.children[index].replaceChildren(...markedLine(this.text[index], marks));
    }
    const svgs = frame.sketches.join("");
    if (svgs !== this.sceneSvgs) this.scene.innerHTML = this.sceneSvgs = svgs;
    const treeSvg = frame.tree.join("");
    if (treeSvg !== this.treeSvg) this.tree.innerHTML = this.treeSvg = treeSvg;
    this.fitting.fit();
    this.treeChooser?.mark();
    setHtml(this.reads, frame.why);
    super.show(frame);
    for (const chooser of [this.readsChooser, this.valuesChooser]) chooser.mark();
    this.keepNodeInPlace(step);
    this.showCursor();
    if (this.printed) this.showPrinted(step);
  }

  showPrinted(step) {
    const lines = this.printed.children;
    while (this.printedSteps[this.printedCount] <= step) lines[this.printedCount++].classList.add("ml-done");
    while (this.printedSteps[this.printedCount - 1] > step) lines[--this.printedCount].classList.remove("ml-done");
    const newest = lines[Math.max(0, this.printedCount - 1)];
    const top = newest.offsetTop - this.printed.scrollTop;
    if (top < 0 || top + newest.offsetHeight > this.printed.clientHeight) {
      this.printed.scrollTop = newest.offsetTop - this.printed.clientHeight / 2;
    }
  }
}

function linksIn(part) {
  return [...part.querySelectorAll("[data-goes-to]")];
}

// All that can be chosen in some pictures: each link, and each cell of a table.
function targetsIn(part) {
  return [...part.querySelectorAll("[data-goes-to], [data-cells]")].flatMap((link) => {
    const box = link.getBoundingClientRect();
    if (!link.dataset.cells) return [{ link, box, name: link.querySelector("title").textContent }];
    const [row, first] = link.dataset.from.split(" ").map(Number);
    return link.dataset.cells.split(" ").map((code, index, codes) => {
      const [name, width] = [`(${row}, ${first + index})`, box.width / codes.length];
      const cell = { x: box.x + index * width, y: box.y, width, height: box.height };
      return { box: cell, name, step: Number(code.replace(/\D/, "")), remark: CELL_REMARKS[code[0]]?.(name) };
    });
  });
}

// A node goes to its call and, when the player is there already, to its return.
function stepOfLink({ dataset }, step) {
  return Number(Number(dataset.goesTo) === step && dataset.then ? dataset.then : dataset.goesTo);
}

// The steps that Play and the keys pass over, as ranges: [first, end, first, end, …].
class Passing {
  constructor(gaps = []) {
    let step = 0;
    this.bounds = gaps.map((gap) => (step += gap));
    this.isOn = true;
  }

  // From a step inside a helper, reached by a question or the slider, it goes line by line.
  next(step, direction) {
    const [here, there] = [step, step + direction].map((one) => countUpTo(this.bounds, one));
    if (!this.isOn || there % 2 === 0 || here === there) return step + direction;
    return direction > 0 ? this.bounds[there] : this.bounds[there - 1] - 1;
  }
}

// How many of some sorted numbers are at most `value`.
function countUpTo(numbers, value) {
  let [low, high] = [0, numbers.length];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (numbers[middle] <= value) low = middle + 1;
    else high = middle;
  }
  return low;
}
