// Draws the tree that Python sends, and reports what the designer does. It knows nothing of brains.
// A node is text, or [tag, attributes, ...children]. Text is only ever set as text.
import { h } from "vue";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHORTCUTS = { s: "save", z: "undo", y: "redo" };
const within = (share) => Math.min(Math.max(share, 0), 1);

export default {
  props: { tree: String, refusals: String, answered: Number },
  emits: ["act"],
  data: () => ({ sent: 0 }),
  created() {
    Object.assign(this, { queue: [], gestures: 0, flying: null });
  },
  mounted() {
    document.addEventListener("keydown", this.shortcut);
    // An event may have been lost with the connection. The server holds everything, so start afresh.
    setTimeout(() => window.socket.io.on("reconnect", () => location.reload()));
  },
  watch: {
    answered() {
      this.flying = null;
      this.flush();
    },
  },
  computed: {
    root() {
      return JSON.parse(this.tree);
    },
    refused() {
      return JSON.parse(this.refusals);
    },
    page() {
      return this.draw(this.root, []);
    },
  },
  render() {
    return h("div", { class: "studio", "data-answered": this.answered, "data-waiting": this.sent > this.answered }, [
      this.page,
    ]);
  },
  methods: {
    // One event is under way at a time, and of a drag only the latest waits, so the page never lags behind.
    send(id, value = null, gesture = null) {
      if (gesture !== null && this.queue.at(-1)?.[2] === gesture) this.queue.pop();
      this.queue.push([id, value, gesture]);
      this.flush();
    },
    flush() {
      if (this.flying || !this.queue.length) return;
      this.flying = this.queue.shift();
      this.$emit("act", ++this.sent, ...this.flying);
    },
    awaits(id) {
      return this.flying?.[0] === id || this.queue.some((event) => event[0] === id);
    },
    shortcut(event) {
      const key = event.key?.toLowerCase();
      if (!(event.ctrlKey || event.metaKey) || event.altKey || !Object.hasOwn(SHORTCUTS, key)) return;
      if (event.target.typing && key !== "s") return; // The browser undoes typing.
      event.preventDefault();
      if (event.target.typing) event.target.dispatchEvent(new Event("change"));
      this.send(key === "z" && event.shiftKey ? "redo" : SHORTCUTS[key]);
    },
    // A refusal is shown at the end of the nearest element around its control that has `data-refusals`.
    draw(node, refusals) {
      if (typeof node === "string") return node;
      const [tag, { on, value, checked, ...props }, ...children] = node;
      const own = "data-refusals" in props ? [] : refusals;
      if (on) {
        const [id, kind] = on;
        const refusal = this.refused[id];
        if (refusal) own.push(refusal.why);
        Object.assign(props, { key: id, "aria-invalid": refusal ? "true" : null }, this[`${kind}Events`](id));
        if (value !== undefined || checked !== undefined) {
          props.onVnodeMounted = props.onVnodeUpdated = ({ el }) => {
            if (el.typing || this.awaits(id)) return;
            if (checked !== undefined) el.checked = checked;
            else if (el.value !== String(refusal?.typed ?? value)) el.value = refusal?.typed ?? value;
          };
        }
      } else if (value !== undefined) props.value = value;
      const drawn = children.map((child) => this.draw(child, own));
      if (own !== refusals) drawn.push(...own.map((why) => h("p", { class: "refusal", role: "alert" }, why)));
      return h(tag, props, drawn);
    },
    clickEvents(id) {
      return {
        onClick: ({ currentTarget, detail }) => {
          this.send(id);
          if (!("opensPage" in currentTarget.dataset)) return;
          const main = document.querySelector("main");
          main.scrollTop = 0;
          if (detail === 0) main.focus(); // By keyboard, so spare it the rest of the list.
        },
      };
    },
    choiceEvents(id) {
      return {
        onChange: ({ target }) => this.send(id, target.type === "checkbox" ? target.checked : target.value),
        onKeydown: (event) => {
          // On a closed list, an arrow would choose the next entry at once.
          if (event.target.tagName !== "SELECT" || !event.target.showPicker || !ARROWS[event.key]) return;
          event.preventDefault();
          event.target.showPicker();
        },
      };
    },
    textEvents(id, onBlur = true) {
      const commit = ({ target }) => {
        if (target.typing) this.send(id, target.value);
        target.typing = false;
      };
      return {
        onInput: ({ target }) => (target.typing = true),
        onChange: onBlur ? commit : null,
        onBlur: onBlur ? commit : null,
        onKeydown: (event) => {
          if (event.key === "Enter" && !event.isComposing) {
            event.preventDefault();
            commit(event);
          }
          if (event.key !== "Escape") return;
          event.target.typing = false;
          this.send(id, { escape: true });
        },
      };
    },
    entryEvents(id) {
      return this.textEvents(id, false);
    },
    sliderEvents(id) {
      return {
        onInput: ({ target }) => this.send(id, Number(target.value), (target.gesture ??= ++this.gestures)),
        onChange: ({ target }) => (target.gesture = null),
      };
    },
    // These send shares of the nearest `.plot`: across from its left, and up from its bottom.
    dragEvents(id, from) {
      const report = (event) => {
        const { gesture, dx, dy } = event.currentTarget.held;
        const box = event.currentTarget.closest(".plot").getBoundingClientRect();
        const x = within((event.clientX - dx - box.left) / box.width);
        this.send(id, { x, y: within((box.bottom - event.clientY + dy) / box.height) }, gesture);
      };
      return {
        onPointerdown: (event) => {
          if (event.button !== 0) return;
          event.stopPropagation();
          const element = event.currentTarget;
          const box = element.getBoundingClientRect();
          const grip = { dx: event.clientX - box.left - box.width / 2, dy: event.clientY - box.top - box.height / 2 };
          element.held = { gesture: ++this.gestures, ...(from ? grip : { dx: 0, dy: 0 }) };
          element.setPointerCapture(event.pointerId);
          if (!from) report(event);
        },
        onPointermove: (event) => event.currentTarget.held && report(event),
        onLostpointercapture: (event) => (event.currentTarget.held = null),
      };
    },
    handleEvents(id) {
      return {
        ...this.dragEvents(id, true),
        onDblclick: (event) => event.stopPropagation(),
        onKeydown: (event) => {
          const [dx, dy] = (ARROWS[event.key] ?? []).map((each) => each * (event.shiftKey ? 0.1 : 0.01));
          if (dx !== undefined) this.send(id, { dx, dy });
          else if (event.key === "Delete" || event.key === "Backspace") this.send(id, { remove: true });
          else return;
          event.preventDefault();
        },
      };
    },
    doubleEvents(id) {
      return {
        onDblclick: (event) => {
          const box = event.currentTarget.getBoundingClientRect();
          this.send(id, { x: (event.clientX - box.left) / box.width, y: (box.bottom - event.clientY) / box.height });
        },
      };
    },
  },
};
