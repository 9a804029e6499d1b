// Draws the tree that Python sends, and reports what the designer does. It knows nothing of brains.
// A node is text, or [tag, attributes, ...children]. Text is only ever set as text.
import { h } from "vue";

const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, 1], ArrowDown: [0, -1] };
const SHORTCUTS = { s: "save", z: "undo", y: "redo" };
const SLACK = 3; // A press that moves fewer pixels is a click, and drags nothing.
const within = (share) => Math.min(Math.max(share, 0), 1);

export default {
  props: { tree: String, refusals: String, answered: Number, saving: Boolean },
  emits: ["act"],
  data: () => ({ sent: 0 }),
  created() {
    Object.assign(this, { queue: [], gestures: 0, flying: null, unsent: new Map() });
  },
  mounted() {
    document.addEventListener("keydown", this.shortcut);
    window.addEventListener("beforeunload", () => document.activeElement?.blur()); // It sends what was typed.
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
    const state = { "data-answered": this.answered, "data-waiting": this.sent > this.answered, "data-saving": this.saving };
    return h("div", { class: "studio", ...state }, [this.page]);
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
            if (this.unsent.has(id)) Object.assign(el, { value: this.unsent.get(id), typing: true });
            else if (checked !== undefined) el.checked = checked;
            else if (el.value !== String(refusal?.typed ?? value)) el.value = refusal?.typed ?? value;
          };
        }
      } else if (value !== undefined) props.value = value;
      if (tag === "dialog") Object.assign(props, this.dialogEvents());
      const drawn = children.map((child) => this.draw(child, own));
      if (own !== refusals) drawn.push(...own.map((why) => h("p", { class: "refusal", role: "alert" }, why)));
      return h(tag, props, drawn);
    },
    // A dialog lasts until the next event. Escape sends one that does nothing else.
    dialogEvents() {
      return {
        onVnodeMounted: ({ el }) => el.showModal(),
        onVnodeBeforeUnmount: ({ el }) => el.close(), // This gives the focus back.
        onCancel: () => this.send("escape"),
      };
    },
    // The second click of a double-click would land on whatever the first put there, so it counts only on a
    // button with `data-repeats`. The same goes for a key that is held down.
    clickEvents(id) {
      const repeats = (element) => "repeats" in element.dataset;
      return {
        onKeydown: (event) => event.repeat && event.key === "Enter" && !repeats(event.currentTarget) && event.preventDefault(),
        onClick: ({ currentTarget, detail }) => {
          if ((detail > 1 || this.awaits(id)) && !repeats(currentTarget)) return;
          this.send(id);
          if (!("opensPage" in currentTarget.dataset)) return;
          document.querySelector("main .page").scrollTop = 0;
          if (detail === 0) document.querySelector("main").focus(); // By keyboard, so spare it the rest of the list.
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
        this.unsent.delete(id);
      };
      return {
        onInput: ({ target }) => {
          target.typing = true;
          if (!onBlur) this.unsent.set(id, target.value); // So that it is still there after a visit elsewhere.
        },
        onChange: onBlur ? commit : null,
        onBlur: onBlur ? commit : null,
        onKeydown: (event) => {
          if (event.key === "Enter" && !event.isComposing) {
            event.preventDefault();
            commit(event);
          }
          if (event.key !== "Escape") return;
          event.target.typing = false;
          this.unsent.delete(id);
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
    // Calls `report` with the press and the pointer, as shares of the nearest `.plot`: across from its left,
    // and up from its bottom. The press also has the element's middle at that time.
    pointerEvents(id, report, onPress = null) {
      const shares = (element, x, y) => {
        const box = element.closest(".plot").getBoundingClientRect();
        return [(x - box.left) / box.width, (box.bottom - y) / box.height];
      };
      return {
        onPointerdown: (event) => {
          if (event.button !== 0) return;
          const { currentTarget: element, clientX, clientY } = event;
          if (!element.matches(".plot")) event.stopPropagation();
          const box = element.getBoundingClientRect();
          const middle = shares(element, box.left + box.width / 2, box.top + box.height / 2);
          element.held = { gesture: ++this.gestures, at: shares(element, clientX, clientY), middle, clientX, clientY };
          element.setPointerCapture(event.pointerId);
          if (onPress) this.send(id, onPress(element.held), element.held.gesture);
        },
        onPointermove: ({ currentTarget: element, clientX, clientY }) => {
          const press = element.held;
          if (!press) return;
          press.hasMoved ||= Math.hypot(clientX - press.clientX, clientY - press.clientY) >= SLACK;
          if (press.hasMoved) this.send(id, report(press, shares(element, clientX, clientY)), press.gesture);
        },
        onLostpointercapture: (event) => (event.currentTarget.held = null),
      };
    },
    // Arrows send `nudge` of one step, or of ten with Shift.
    keyEvents(id, nudge) {
      return {
        onKeydown: (event) => {
          const steps = ARROWS[event.key]?.map((each) => each * (event.shiftKey ? 10 : 1));
          if (steps) this.send(id, nudge(steps));
          else if (event.key !== "Delete" && event.key !== "Backspace") return;
          else if (!event.repeat && !this.awaits(id)) this.send(id, { remove: true });
          event.preventDefault();
        },
      };
    },
    dragEvents(id) {
      const report = (press, [x, y]) => ({ x: within(x), y: within(y), from: press.at.map(within) });
      return this.pointerEvents(id, report, (press) => report(press, press.at));
    },
    handleEvents(id) {
      const report = ({ at, middle }, [x, y]) => ({ x: within(middle[0] + x - at[0]), y: within(middle[1] + y - at[1]) });
      return {
        ...this.pointerEvents(id, report),
        ...this.keyEvents(id, ([dx, dy]) => ({ dx: dx / 100, dy: dy / 100 })),
        onDblclick: (event) => event.stopPropagation(),
      };
    },
    shapeEvents(id) {
      return {
        ...this.pointerEvents(id, ({ at }, [x, y]) => ({ by: [x - at[0], y - at[1]] }), () => ({})),
        ...this.keyEvents(id, (steps) => ({ steps })),
        onClick: ({ detail }) => detail === 0 && this.send(id, {}), // Enter selects it.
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
