// The notebook widget: the editor and the player, joined to Python by messages.

function render({ model, el: root }) {
  const calls = new Map(),
    view = Math.random().toString(36).slice(2);
  let sent = 0,
    player = null,
    played = null;

  function send(action, values = {}) {
    const id = `${view}/${sent++}`;
    return new Promise((resolve, reject) => {
      calls.set(id, { resolve, reject });
      model.send({ id, action, values });
    });
  }

  // A reply and the state it caused may arrive in either order, so a reply waits for its state.
  function settle() {
    for (const [id, { reply, resolve, reject }] of calls) {
      if (!reply || reply.revision > model.get("_state").revision) continue;
      calls.delete(id);
      "error" in reply ? reject(new Error(reply.error)) : resolve(reply.result);
    }
  }

  function receive(reply) {
    if (calls.has(reply.id)) calls.get(reply.id).reply = reply;
    settle();
  }

  const editor = new Editor(send, model.get("_choices")),
    stage = el("div");
  const host = {
    hint: (values) => send("hint", { values }),
    faults: (values) => send("faults", { values }),
    another: () => send("another"),
    briefing: () => model.get("_state").report,
  };
  const tabs = ["Edit", "Play"].map((label) =>
    button(label, () => {
      model.set("mode", label.toLowerCase());
      model.save_changes();
    }),
  );

  function show() {
    const state = model.get("_state"),
      playing = model.get("mode") === "play";
    tabs.forEach((tab, n) => press(tab, n === Number(playing)));
    if (playing && played !== state.revision) {
      if (player) player.shown = false;
      player = new Player(state.puzzle, host);
      played = state.revision;
    }
    if (player) player.shown = playing;
    if (!playing) editor.show(state);
    const node = (playing ? player : editor).node;
    if (stage.firstChild !== node) stage.replaceChildren(node);
    settle();
  }

  const listeners = { "change:_state": show, "change:mode": show, "msg:custom": receive };
  for (const [event, listener] of Object.entries(listeners)) model.on(event, listener);
  const ownKeys = { "data-lm-suppress-shortcuts": true, "data-jp-suppress-context-menu": true };
  root.append(el("div", { class: "ohno ohno-widget", ...ownKeys }, bar(...tabs), stage));
  show();
  return () => {
    if (player) player.shown = false;
    for (const [event, listener] of Object.entries(listeners)) model.off(event, listener);
  };
}

export default { render };
