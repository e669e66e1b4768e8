// Build elements. Text only ever enters as text nodes, so a user's title stays text.

function el(tag, attributes = {}, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith("on")) node.addEventListener(name.slice(2), value);
    else node.setAttribute(name, value);
  }
  node.append(...children);
  return node;
}

const button = (label, onclick) => el("button", { type: "button", onclick }, label);
const bar = (...children) => el("div", { class: "ohno-bar" }, ...children);
const labelled = (text, input) => el("label", {}, text, input);
const press = (node, on) => node.setAttribute("aria-pressed", on);
const range = (length) => Array.from({ length }, (_, i) => i);

function select(name, options, onchange) {
  const items = options.map((text) => el("option", {}, text));
  return el("select", { "aria-label": name, onchange }, ...items);
}

// Digits typed in quick succession on one cell make one number, as long as it stays in range.
function numberTyper() {
  let last = {};
  return (index, digit, largest) => {
    const follows = last.index === index && Date.now() - last.time < 900;
    const joined = follows ? last.number * 10 + digit : Infinity;
    last = { index, time: Date.now(), number: joined <= largest ? joined : digit };
    return last.number;
  };
}
