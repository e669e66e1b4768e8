// Edit a puzzle. Python owns it: send(action, arguments) asks for a change, and show() follows.

const FROM_SOLUTION = "From solution",
  DRAW = "Draw",
  NUMBER = "Number";

class Editor {
  constructor(send, { presets, formats }) {
    this.send = send;
    this.presets = presets;
    this.waiting = 0;
    this.showing = null; // which of the two solutions
    this.typed = numberTyper();
    this.number = el("input", { type: "number", min: 0, value: 1, "aria-label": "Clue number" });
    this.number.addEventListener("input", () => this.pick(NUMBER));
    [this.settings, this.brushes, this.stage] = [bar(), bar(), el("div")];
    this.verdict = el("p", { role: "status", class: "ohno-verdict" });
    this.notice = el("p", { role: "alert", class: "ohno-status" });
    this.flipper = button("", () => this.flip());
    this.adviser = button("Add best clue", () =>
      this.act("accept", { revision: this.state.revision }),
    );
    this.node = el(
      "div",
      { class: "ohno-editor" },
      this.settings,
      this.brushes,
      this.stage,
      this.verdict,
      bar(
        this.flipper,
        this.adviser,
        ...["Undo", "Clear"].map((n) => button(n, () => this.act(n.toLowerCase()))),
      ),
      this.notice,
      this.files(formats),
    );
  }

  async act(action, values = {}) {
    this.waiting++;
    this.notice.textContent = "";
    this.draw();
    try {
      return await this.send(action, values);
    } catch (error) {
      this.notice.textContent = error.message;
      this.drawSettings();
    } finally {
      this.waiting--;
      this.draw();
    }
  }

  files(formats) {
    const text = el("textarea", {
      rows: 5,
      "aria-label": "Puzzle text",
      placeholder: "A puzzle or its URL",
    });
    const format = select("Format", [...formats, "pack"], () => {});
    const load = async (name, bytes) => {
      const content = btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));
      const note = await this.act("open", { name, content });
      if (note) this.notice.textContent = note;
    };
    const file = el("input", { type: "file", "aria-label": "Open a file" });
    file.addEventListener("change", async () => {
      const [chosen] = file.files;
      if (chosen.size > 1 << 22) this.notice.textContent = "Over 4 MiB: use widget.load() instead.";
      else await load(chosen.name, new Uint8Array(await chosen.arrayBuffer()));
      file.value = "";
    });
    const write = (use) => async () => {
      const content = await this.act("write", { format: format.value });
      if (content) use(Uint8Array.from(atob(content), (c) => c.charCodeAt(0)));
    };
    const download = (bytes) => {
      const suffix = { jsonl: "jsonl", non: "non", pack: "pack", "ohno-json": "json" }[
        format.value
      ];
      const href = URL.createObjectURL(new Blob([bytes]));
      el("a", { href, download: `puzzle.${suffix ?? "txt"}` }).click();
      setTimeout(() => URL.revokeObjectURL(href), 60_000);
    };
    return el(
      "details",
      {},
      el("summary", {}, "Load and save"),
      text,
      bar(
        button("Load text", () => load("text", new TextEncoder().encode(text.value))),
        file,
      ),
      bar(
        format,
        button(
          "Show text",
          write((bytes) => (text.value = new TextDecoder().decode(bytes))),
        ),
        button("Download", write(download)),
      ),
    );
  }

  show(state) {
    const frame = ({ rules, height, width }) => [rules, height, width].join();
    const changed = !this.state || frame(this.state.puzzle) !== frame(state.puzzle);
    this.state = state;
    if (changed) {
      this.board = new BoardView(state.puzzle, {
        activate: (i, backwards) => this.apply(i, backwards),
        drag: (i) => this.brush === DRAW && this.act("paint", { index: i, value: this.ink }),
        key: (i, event) => this.key(i, event),
      });
      this.stage.replaceChildren(this.board.node);
      this.drawSettings();
      this.drawBrushes();
    }
    this.board.puzzle = state.puzzle;
    this.draw();
  }

  drawSettings() {
    const p = this.state.puzzle,
      focused = this.settings.querySelector(":focus")?.name;
    const presets = [...new Set([...this.presets, p.rules])];
    const preset = select("Rules", presets, () => this.act("rules", { spec: preset.value }));
    Object.assign(preset, { value: p.rules, name: "rules" });
    const side = (name) => {
      const step = p.checker === "binary" ? 2 : 1;
      const onchange = (event) => this.act("resize", { [name]: Number(event.target.value) });
      return labelled(
        name,
        el("input", { type: "number", name, min: step, step, value: p[name], onchange }),
      );
    };
    const switches = Object.entries(p.switches).map(([name, on]) => {
      const onchange = () => this.act("switch", { name, on: !on });
      const box = el("input", { type: "checkbox", name, onchange, ...(on && { checked: "" }) });
      return el("label", {}, box, name.replaceAll("_", " "));
    });
    this.settings.replaceChildren(preset, side("height"), side("width"), bar(...switches));
    if (focused) this.settings.querySelector(`[name=${focused}]`)?.focus();
  }

  drawBrushes() {
    const { look, names } = this.state.puzzle;
    const labels = { shading: [DRAW, FROM_SOLUTION], discs: [FROM_SOLUTION, ...names, NUMBER] }[
      look
    ];
    const all = labels ?? [FROM_SOLUTION, ...names];
    const extra = look === "discs" ? [this.number] : [];
    this.brushes.replaceChildren(
      ...all.map((label) => button(label, () => this.pick(label))),
      ...extra,
    );
    this.pick(all.includes(this.brush) && look !== "shading" ? this.brush : all[0]);
  }

  pick(brush) {
    this.brush = brush;
    for (const node of this.brushes.querySelectorAll("button"))
      press(node, node.textContent === brush);
  }

  // A click places the brush's clue, or removes the clue if that is already there.
  apply(index, removing) {
    const p = this.state.puzzle;
    if (this.brush === DRAW) {
      this.ink = removing || this.state.picture?.[index] ? 0 : 1;
      return this.act("paint", { index, value: this.ink });
    }
    const number = this.brush === NUMBER ? Number(this.number.value) : null;
    const value = number === null ? p.values[p.names.indexOf(this.brush)] : BLUE;
    const same = value === undefined || (p.givens[index] === value && p.numbers[index] === number);
    if (removing || (p.givens[index] !== null && same)) return this.act("clue", { index });
    if (value === undefined) return this.act("reveal", { index, solution: this.showing ?? 0 });
    this.act("clue", { index, value, number });
  }

  key(index, event) {
    const p = this.state.puzzle,
      digit = /^\d$/.test(event.key) ? +event.key : null;
    let clue = { value: valueOfKey(p, event.key) };
    if (digit !== null && p.look === "discs")
      clue = { value: BLUE, number: this.typed(index, digit, p.height + p.width) };
    else if (digit !== null && p.values.length > 9)
      clue = { value: this.typed(index, digit, p.values.length) || null };
    if (clue.value !== undefined) this.act("clue", { index, ...clue });
    else if (event.key === "z") this.act("undo");
    else return false;
    return true;
  }

  flip() {
    const next = (this.showing ?? -1) + 1;
    this.showing = next < this.state.report.solutions.length ? next : null;
    this.draw();
  }

  draw() {
    // While a change is on its way, the last report describes another puzzle.
    const { puzzle: p, picture } = this.state,
      report = this.waiting ? {} : this.state.report;
    const { solutions = [], undecided = [], conflict = [], suggestion } = report;
    const shown = this.showing === null ? undefined : (solutions[this.showing] ?? solutions[0]);
    const drawn = p.givens.map((given, i) => given ?? (picture?.[i] || null));
    this.board.draw({
      values: shown ?? drawn,
      marks: { ambiguous: undecided, wrong: conflict, suggested: suggestion?.places ?? [] },
    });
    this.verdict.dataset.verdict = report.verdict ?? "pending";
    const advice = suggestion ? [el("span", {}, suggestion.text)] : [];
    this.verdict.replaceChildren(el("b", {}, report.text ?? "Counting…"), ...advice);
    const next = shown ? solutions.indexOf(shown) + 1 : 0;
    this.flipper.textContent =
      shown && next >= solutions.length ? "Hide solution" : `Solution ${next + 1}`;
    this.flipper.disabled = !solutions.length;
    this.adviser.disabled = !suggestion;
  }
}
