// Check a board against the conditions that checks.py sends: one checker for each kind.
// Values are in reading order, with null for an empty cell. A state is a bit set of values.
// On a full board the broken rules are those that Python finds; on a partial one, only sure faults.

const SIDES = [
  [0, -1],
  [0, 1],
  [-1, 0],
  [1, 0],
];

const cellName = (p, i) => `r${Math.floor(i / p.width) + 1}c${(i % p.width) + 1}`;

function cellNames(p, cells) {
  const names = cells
    .slice(0, 6)
    .map((i) => cellName(p, i))
    .join(", ");
  return cells.length > 6 ? `${names} and ${cells.length - 6} more` : names;
}

const anyValue = (p) => (1 << p.values.length) - 1;
const isDecided = (state) => !(state & (state - 1));
const nameOf = (p, mask) => p.names.filter((_, n) => (mask >> n) & 1).join(" or ");

function statesOf(p, values) {
  return values.map((value) => (value === null ? anyValue(p) : 1 << p.values.indexOf(value)));
}

// Such as "red cells", or "cells with 7".
function cellsWith(p, mask) {
  const named = p.names.some((name, n) => name !== p.symbols[n]);
  return named ? `${nameOf(p, mask)} cells` : `cells with ${nameOf(p, mask)}`;
}

// The cell one step on, or null past the edge.
function stepped(p, i, [down, right]) {
  const along = (n, size) => (p.wrap ? ((n % size) + size) % size : n);
  const r = along(Math.floor(i / p.width) + down, p.height),
    c = along((i % p.width) + right, p.width);
  return r >= 0 && r < p.height && c >= 0 && c < p.width ? r * p.width + c : null;
}

function onBorder(p, i) {
  const r = Math.floor(i / p.width),
    c = i % p.width;
  return r === 0 || c === 0 || r === p.height - 1 || c === p.width - 1;
}

// The tally that a stencil stands for at one cell, or null where it does not apply.
function tallyAt(p, { literals, least, most, where, whole }, centre) {
  const masks = new Map();
  for (const [step, mask] of literals) {
    const i = stepped(p, centre, step);
    if (i !== null) masks.set(i, (masks.get(i) ?? 0) | mask);
    else if (whole) return null;
  }
  const guard = where === null ? null : [centre, where];
  const blamed = whole ? [...masks.keys()] : [centre];
  return { kind: "tally", literals: [...masks], least, most, guard, blamed };
}

// The sight of a number at one cell. Its arms are walked only as far as they are read.
function sightAt(p, at) {
  const { sight, plus } = p.meaning;
  const arms = sight.steps.map((step) => ({
    *[Symbol.iterator]() {
      for (let i = stepped(p, at, step); i !== null && i !== at; i = stepped(p, i, step)) yield i;
    },
  }));
  return { kind: "sight", arms, mask: sight.mask, need: p.numbers[at] - plus, at };
}

// How many distinct cells the arms pass before one that fails the test.
function passed(arms, passes) {
  const cells = new Set();
  for (const arm of arms)
    for (const i of arm) {
      if (!passes(i)) break;
      cells.add(i);
    }
  return cells.size;
}

// Each takes the puzzle, a condition and the states, and lists what surely breaks the condition.
// A fault has cells, and a message or the least and most that can be counted, if it knows them.
const CHECKERS = {
  tally(p, { literals, least, most, guard, blamed, place }, states) {
    if (guard && states[guard[0]] & ~guard[1]) return [];
    const sure = literals.filter(([i, mask]) => !(states[i] & ~mask)).length,
      possible = literals.filter(([i, mask]) => states[i] & mask).length;
    if (Math.max(sure, least) <= Math.min(possible, most)) return [];
    const fault = { cells: blamed ?? literals.map(([i]) => i), counted: [sure, possible] };
    const mask = literals[0]?.[1];
    if (!place || !mask) return [fault];
    const amount = sure > most ? "too many" : sure < possible ? "room for too few" : "too few";
    return [{ ...fault, message: `${place} has ${amount} ${cellsWith(p, mask)}` }];
  },

  no_repeats(p, { cells, place }, states) {
    return p.names.flatMap((name, n) => {
      const same = cells.filter((i) => states[i] === 1 << n);
      if (same.length < 2) return [];
      return [{ cells: same, message: `${place} has ${name} at ${cellNames(p, same)}` }];
    });
  },

  no_twins(p, { lines, place }, states) {
    const firstLike = new Map();
    return lines.flatMap((line, n) => {
      const held = line.map((i) => states[i]);
      if (!held.every(isDecided)) return [];
      const twin = firstLike.get(held.join()) ?? n;
      firstLike.set(held.join(), twin);
      if (twin === n) return [];
      const message = `${place.replace(/^the /, "")} ${twin + 1} and ${n + 1} are alike`;
      return [{ cells: [...lines[twin], ...line], message }];
    });
  },

  one_piece(p, { mask, through_border }, states) {
    const visited = new Set(),
      pieces = [];
    states.forEach((state, start) => {
      if (state !== mask || visited.has(start)) return;
      const reached = [start];
      visited.add(start);
      for (const i of reached)
        for (const j of SIDES.map((step) => stepped(p, i, step)))
          if (j !== null && states[j] & mask && !visited.has(j)) (visited.add(j), reached.push(j));
      if (through_border && reached.some((i) => onBorder(p, i))) return;
      pieces.push(reached.filter((i) => states[i] === mask).sort((a, b) => a - b));
    });
    const strays = through_border ? pieces : pieces.sort((a, b) => b.length - a.length).slice(1);
    const rest = through_border ? "the border" : `the other ${cellsWith(p, mask)}`;
    return strays.map((cells) => ({
      cells,
      message: `cut off from ${rest}: ${cellNames(p, cells)}`,
    }));
  },

  sight(p, { arms, mask, need }, states) {
    const sure = passed(arms, (i) => states[i] === mask),
      possible = passed(arms, (i) => states[i] & mask);
    return sure <= need && need <= possible ? [] : [{ cells: [], counted: [sure, possible] }];
  },

  // Walk the pattern "gap, run, gap, ..., gap", in which a gap may repeat.
  runs(p, { cells, runs, place }, states) {
    const [gap, filled] = [1, 2];
    const pattern = [gap, ...runs.flatMap((length) => [...Array(length).fill(filled), gap])];
    let places = new Set([0]);
    for (const state of [...cells.map((i) => states[i]), gap]) {
      const next = [...places].flatMap((at) => (pattern[at] === gap ? [at, at + 1] : [at + 1]));
      places = new Set(next.filter((at) => at < pattern.length && state & pattern[at]));
    }
    if (places.has(pattern.length - 1)) return [];
    return [{ cells, message: `${place} cannot have runs ${runs.join(" ") || 0}` }];
  },

  follows(p, { cells, diagram }, states) {
    const layers = p.shared[diagram];
    let nodes = new Set(layers ? [0] : []);
    layers?.forEach((layer, depth) => {
      const allowed = (next, n) => next >= 0 && (states[cells[depth]] >> n) & 1;
      nodes = new Set([...nodes].flatMap((node) => layer[node].filter(allowed)));
    });
    return nodes.size ? [] : [{ cells }];
  },
};

const laidOut = new WeakMap();

// Every condition of the rules, with the rule that it comes from.
function ruleConditions(p) {
  const rules = p.shared[p.checks.rules];
  const layOut = (piece) =>
    piece.kind === "stencil" ? p.givens.flatMap((_, i) => tallyAt(p, piece, i) ?? []) : [piece];
  const ofRule = (rule) => rule.pieces.flatMap(layOut).map((each) => ({ ...each, rule }));
  if (!laidOut.has(rules)) laidOut.set(rules, rules.flatMap(ofRule));
  return laidOut.get(rules);
}

function clueConditions(p) {
  if (!p.meaning?.sight) return p.checks.clues;
  return p.numbers.flatMap((number, i) => (number === null ? [] : [sightAt(p, i)]));
}

function ruleFault(p, { rule, place }, { cells, message }) {
  const where = place ? `in ${place}` : `at ${cellNames(p, cells)}`;
  message ??= `“${rule.text.replace(/\.$/, "")}” is broken ${where}`;
  return { rule: rule.name, cells, message };
}

function clueFault(p, { kind, at }, { cells, message, counted }) {
  if (at === undefined) return { rule: "runs", cells, message };
  let fault = "cannot be met";
  if (counted) {
    const [sure, possible] = counted.map((n) => n + p.meaning.plus),
      verb = kind === "sight" ? "see" : "count";
    const short = sure < possible && possible < p.numbers[at];
    fault = short ? `can ${verb} only ${possible}` : `${verb}s ${sure}`;
  }
  message = `the ${p.numbers[at]} at ${cellName(p, at)} ${fault}`;
  return { rule: "number", cells: [at], message };
}

const breaches = (p, condition, states) => CHECKERS[condition.kind](p, condition, states);

function faultsOf(p, values) {
  const states = statesOf(p, values),
    givens = statesOf(p, p.givens);
  const changed = range(values.length).filter((i) => !(states[i] & givens[i]));
  const faults = (conditions, worded) =>
    conditions.flatMap((each) => breaches(p, each, states).map((fault) => worded(p, each, fault)));
  // A number says nothing once its own cell has lost the value that numbers stand on.
  const applies = ({ at }) => p.meaning?.on == null || !changed.includes(at);
  return [
    ...changed.map((i) => ({
      rule: "given",
      cells: [i],
      message: `${cellName(p, i)} is given as ${nameOf(p, givens[i])}`,
    })),
    ...faults(clueConditions(p).filter(applies), clueFault),
    ...faults(ruleConditions(p), ruleFault),
  ];
}

// For a cell, the number that it would show if nothing more were entered.
function seenFrom(p, values) {
  const states = statesOf(p, values),
    { sight, plus } = p.meaning;
  return (at) => plus + passed(sightAt(p, at).arms, (i) => states[i] === sight.mask);
}

// The cells whose candidates a condition limits. Conditions on the whole board are too slow to try.
function cellsToTry({ kind, cells, literals, guard, arms }) {
  if (kind === "tally") return [...literals, ...(guard ? [guard] : [])].map(([i]) => i);
  if (kind === "sight") return arms.flatMap((arm) => [...arm]);
  return kind === "follows" ? cells : [];
}

// For each empty cell, the values that would not break a condition at once.
function candidatesOf(p, values) {
  const states = statesOf(p, values),
    left = [...states];
  for (const condition of [...ruleConditions(p), ...clueConditions(p)]) {
    if (condition.kind === "no_repeats") {
      const held = condition.cells.map((i) => states[i]).filter(isDecided);
      for (const i of condition.cells) for (const state of held) left[i] &= ~state;
    } else if (!breaches(p, condition, states).length)
      for (const i of cellsToTry(condition).filter((i) => values[i] === null)) {
        for (const n of p.values.keys()) {
          states[i] = 1 << n;
          if (breaches(p, condition, states).length) left[i] &= ~states[i];
        }
        states[i] = anyValue(p);
      }
  }
  return left.map((state) => p.values.filter((_, n) => (state >> n) & 1));
}
