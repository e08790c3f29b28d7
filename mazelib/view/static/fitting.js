// Gives a program's sketches and its tree their sizes. Their boxes do not change from step to step.
const TYPE = 11; // the size of the letters in a sketch, in its own units
const GAP = 6; // pixels between sketches
const MARGIN = 60; // pixels that are shown past the current node, in a tree that has to scroll
const LOWEST_TREE = 90; // in its own units. With less room than this, it is left out.

const sizeOf = ({ viewBox }) => [viewBox.baseVal.width, viewBox.baseVal.height];

// The height that boxes of these sizes need, when they fill rows of a given width.
function packedHeight(sizes, width) {
  let [done, rowHeight, rowWidth] = [0, 0, 0];
  for (const [itsWidth, itsHeight] of sizes) {
    if (rowWidth && rowWidth + itsWidth > width) [done, rowHeight, rowWidth] = [done + rowHeight + GAP, 0, 0];
    [rowHeight, rowWidth] = [Math.max(rowHeight, itsHeight), rowWidth + itsWidth + GAP];
  }
  return done + rowHeight;
}

class Fitting {
  // `usual` has the sizes of the sketches and of the tree, where the run has them at their largest.
  constructor(area, scene, tree, usual) {
    Object.assign(this, { area, scene, tree, usual });
    new ResizeObserver(() => this.shareArea()).observe(area);
  }

  // Letters are about as large as the player's own. A class must be able to read them all.
  get limits() {
    const scale = parseFloat(getComputedStyle(this.area).fontSize) / TYPE;
    const isPresenting = this.area.closest(".ml-present") !== null;
    return { isPresenting, least: isPresenting ? scale : 0.7 * scale, wanted: isPresenting ? scale : 0.9 * scale, most: 1.8 * scale };
  }

  // The sizes in pixels at a scale. The first sketch may be larger, to reach `mainHeight`.
  scaled(sizes, scale) {
    const { isPresenting, least } = this.limits;
    return sizes.map(([width, height], index) => {
      const wanted = index === 0 ? Math.max(scale, Math.min(3 * least, this.mainHeight / height)) : scale;
      const fitted = Math.min(wanted, (this.area.clientWidth - 2) / width);
      const used = isPresenting ? Math.max(least, fitted) : fitted;
      return [width * used, height * used];
    });
  }

  largestScale(fits) {
    const { least, most } = this.limits;
    let scale = most;
    while (scale > least && !fits(scale)) scale *= 0.97;
    return Math.max(scale, least);
  }

  shareArea() {
    const { clientWidth: width, clientHeight: height } = this.area;
    const { sketches, tree } = this.usual;
    if (!width) return;
    // On a projector the main picture has half of the screen's height. Beside a small sketch, that is the tree.
    const { isPresenting, least } = this.limits;
    const isTreeMain = tree && sketches.length && tree[1] * least > innerHeight / 3 && sketches[0][1] < 0.65 * tree[1];
    this.mainHeight = isPresenting && !isTreeMain ? innerHeight / 2 + 1 : 0;
    let sceneHeight = sketches.length ? height : 0;
    if (sketches.length && tree) {
      const sceneAt = (scale) => packedHeight(this.scaled(sketches, scale), width) + 2;
      const treeAt = (scale) => tree[1] * Math.max(least, Math.min(scale, width / tree[0])) + 1;
      const shared = this.largestScale((scale) => sceneAt(scale) + GAP + treeAt(scale) <= height);
      const spare = Math.max(0, height - sceneAt(shared) - GAP - treeAt(shared));
      // The sketches matter more, so where room is short, it is the tree that scrolls or is left out.
      sceneHeight = Math.max(sceneAt(shared) + spare / 2, Math.min(sceneAt(this.limits.wanted), 0.62 * height));
      if (height - sceneHeight < LOWEST_TREE * least) sceneHeight = height;
    }
    this.scene.style.height = `${sceneHeight}px`;
    this.scene.hidden = sceneHeight === 0;
    this.tree.hidden = !tree || sceneHeight === height;
    [this.sceneHeight, this.treeHeight] = [sceneHeight, height - sceneHeight - (sceneHeight ? GAP : 0)];
    this.sceneScale = this.scaleFor(sketches);
    this.fit();
  }

  scaleFor(sizes) {
    return this.largestScale((scale) => packedHeight(this.scaled(sizes, scale), this.area.clientWidth) < this.sceneHeight);
  }

  // Call this after the sketches have changed.
  fit() {
    const setSize = (svg, [width, height]) => Object.assign(svg.style, { width: `${width}px`, height: `${height}px` });
    const svgs = [...this.scene.querySelectorAll(":scope > svg")];
    const sizes = svgs.map(sizeOf);
    if (sizes.length && !this.usual.sketches.length) {
      this.usual.sketches = sizes; // of a value that lives for only a few steps
      this.area.parentElement.classList.remove("ml-plain");
      return this.shareArea();
    }
    if (this.sceneHeight === undefined) return;
    this.scaled(sizes, Math.min(this.sceneScale, this.scaleFor(sizes))).forEach((size, index) => setSize(svgs[index], size));

    const svg = this.tree.querySelector("svg");
    if (!svg || this.tree.hidden) return;
    const [width, height] = sizeOf(svg);
    const scale = this.largestScale((scale) => width * scale < this.area.clientWidth && height * scale < this.treeHeight);
    setSize(svg, [width * scale, height * scale]);
    if (width * scale > this.area.clientWidth || height * scale > this.treeHeight) this.showCurrentNode(svg);
  }

  showCurrentNode(svg) {
    const color = getComputedStyle(svg).getPropertyValue("--ml-top");
    const node = svg.querySelector(`[data-goes-to] [fill="${color}"]`)?.getBoundingClientRect();
    if (!node) return;
    const { x, y } = svg.getBoundingClientRect();
    this.tree.scrollTo(node.right - x + MARGIN - this.tree.clientWidth, node.bottom - y + MARGIN - this.tree.clientHeight);
  }
}
