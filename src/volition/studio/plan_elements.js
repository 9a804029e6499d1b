// Two elements that need the sizes of things on the screen, which Python does not know.

// Zooms and pans its `.scroller`. The zoom is its CSS variable `--zoom`.
class ZoomPane extends HTMLElement {
  static MOST = 16;
  zoom = 1;

  constructor() {
    super();
    this.addEventListener("click", ({ target }) => {
      const factor = target.closest("[data-zoom]")?.dataset.zoom;
      if (factor) this.zoomBy(Number(factor));
    });
    this.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
    this.addEventListener("pointerdown", (event) => this.pan(event));
  }

  get scroller() {
    return this.querySelector(".scroller");
  }

  wheel(event) {
    if (!event.target.closest(".scroller")) return;
    event.preventDefault();
    this.zoomBy(2 ** (-Math.sign(event.deltaY) / 3), event.clientX, event.clientY);
  }

  // The point under (x, y) stays where it is. By default that is the middle.
  zoomBy(factor, x, y) {
    const view = this.scroller.getBoundingClientRect();
    [x, y] = [x ?? view.left + view.width / 2, y ?? view.top + view.height / 2];
    const plot = this.querySelector(".plot");
    const before = plot.getBoundingClientRect();
    this.zoom = Math.min(Math.max(this.zoom * factor, 1), ZoomPane.MOST);
    this.style.setProperty("--zoom", this.zoom);
    const after = plot.getBoundingClientRect();
    this.scroller.scrollBy(
      after.left + ((x - before.left) / before.width) * after.width - x,
      after.top + ((y - before.top) / before.height) * after.height - y,
    );
  }

  pan(down) {
    if (!down.target.matches("[data-pans]") || down.button !== 0) return;
    const move = (event) => this.scroller.scrollBy(-event.movementX, -event.movementY);
    const ended = new AbortController();
    window.addEventListener("pointermove", move, { signal: ended.signal });
    window.addEventListener("pointerup", () => ended.abort(), { signal: ended.signal });
  }
}

// Puts the `.caption` of each of its children on a side where it covers nothing. Earlier children choose first.
// A caption with no free side is hidden, until there is room or its owner is pointed at.
class LabelLayer extends HTMLElement {
  static GAP = 2;

  connectedCallback() {
    this.changes = new MutationObserver(() => this.arrange());
    this.changes.observe(this, { subtree: true, childList: true, characterData: true, attributeFilter: ["style"] });
    this.sizes = new ResizeObserver(() => this.arrange());
    this.sizes.observe(this);
    document.fonts.ready.then(() => this.isConnected && this.arrange());
  }

  disconnectedCallback() {
    this.changes.disconnect();
    this.sizes.disconnect();
  }

  arrange() {
    const room = this.getBoundingClientRect();
    const labels = [...this.querySelectorAll(".caption")].map((caption) => ({
      caption,
      owner: caption.parentElement.getBoundingClientRect(),
      size: caption.getBoundingClientRect(),
    }));
    const taken = labels.map(({ owner }) => owner);
    for (const { caption, owner, size } of labels) {
      const free = (box) => inside(box, room) && taken.every((other) => other === owner || apart(box, other));
      const box = LabelLayer.places(owner, size).find(free);
      if (box) taken.push(box);
      const [x, y] = box ? [box.left + size.width / 2, box.top + size.height / 2] : middleOf(owner);
      const [ownerX, ownerY] = middleOf(owner);
      caption.style.translate = `calc(${x - ownerX}px - 50%) calc(${y - ownerY}px - 50%)`;
      caption.toggleAttribute("data-crowded", !box);
    }
    this.changes.takeRecords();
  }

  // Inside its owner if it fits, then below, above, right and left, and then further along each side.
  static places(owner, { width, height }) {
    const [x, y] = middleOf(owner);
    const [below, above] = [owner.bottom + LabelLayer.GAP, owner.top - LabelLayer.GAP - height];
    const [right, left] = [owner.right + LabelLayer.GAP, owner.left - LabelLayer.GAP - width];
    const [across, level] = [x - width / 2, y - height / 2];
    const corners = [[across, below], [across, above], [right, level], [left, level]];
    if (width < owner.width && height < owner.height) corners.unshift([across, level]);
    for (const top of [below, above]) corners.push([owner.left, top], [owner.right - width, top], [right, top], [left, top]);
    return corners.map(([left, top]) => new DOMRect(left, top, width, height));
  }
}

function middleOf(box) {
  return [box.left + box.width / 2, box.top + box.height / 2];
}

function apart(a, b) {
  return a.right <= b.left || b.right <= a.left || a.bottom <= b.top || b.bottom <= a.top;
}

function inside(box, room) {
  return box.left >= room.left && box.right <= room.right && box.top >= room.top && box.bottom <= room.bottom;
}

customElements.define("zoom-pane", ZoomPane);
customElements.define("label-layer", LabelLayer);
