// Looks up the reader's moves in the unfolded strategy, and shows what it finds. No rules are here.
"use strict";
(() => {
  const byId = id => document.getElementById(id);
  const game = JSON.parse(byId("game").textContent);
  const strategies = JSON.parse(byId("strategies").textContent);
  const svg = document.querySelector("#board svg");
  const all = selector => [...svg.querySelectorAll(selector)];
  const [parts, targets, clickable] = [".part", ".target", ".target, .reach"].map(all);
  const PLAYERS = ["first", "second"];
  const other = player => PLAYERS.find(p => p !== player);
  const names = (cells, between = ", ") => cells.map(cell => game.names[cell]).join(between);
  const byOrder = (a, b) => a - b;
  const count = moves => `${moves} ${moves === 1 ? "move" : "moves"}`;
  const called = player =>
    `the ${player} player` + (game.players ? ` (${game.players[PLAYERS.indexOf(player)]})` : "");
  const capital = text => text[0].toUpperCase() + text.slice(1);

  // The strategy, and one step for its opening and for each of the reader's moves.
  let strategy, steps;
  const now = () => steps[steps.length - 1];

  // A step has the moves that it made, and either an ending or the reader's options. `cells` gives
  // the cell of the board for each name in the state that it reached.
  function step(cells, clicked, answer, target) {
    const [replies, word] = strategy.answers[answer];
    const onBoard = list => list.map(name => cells[name]);
    const made = { clicked, replies: onBoard(replies), options: new Map(), pairs: [] };
    if (target < 0) {
      const [outcome, line] = strategy.endings[~target];
      return { ...made, ending: { outcome, by: line?.player, line: onBoard(line?.cells ?? []).sort(byOrder) } };
    }
    for (const symmetry of word) {
      const renamed = [];
      strategy.symmetries[symmetry].forEach((image, name) => (renamed[image] = cells[name]));
      cells = renamed;
    }
    const state = strategy.states[target];
    for (let i = 1; i < state.length; i += 3) {
      made.options.set(cells[state[i]], state.slice(i + 1, i + 3));
    }
    return { ...made, cells, pairs: strategy.pairings[state[0]].map(onBoard) };
  }

  function begin(index) {
    strategy = strategies[index];
    byId("strategy").selectedIndex = index;
    steps = [step(game.names.map((_, cell) => cell), [], ...strategy.root)];
  }

  function take(cell) {
    const option = now().options.get(cell);
    if (option) steps.push(step(now().cells, [cell], ...option));
    return Boolean(option);
  }

  // Whether this option ends the game against the reader before any reply.
  const isFatal = ([answer, target]) => target < 0 && strategy.answers[answer][0].length === 0 &&
    strategy.endings[~target][0] === strategy.prover;

  function aim() {
    const within = strategy.depth === null ? "" : ` within ${count(strategy.depth)}`;
    const result = strategy.aim === "win" ? `wins${within}` : `does not let you win${within}`;
    return `You are ${called(other(strategy.prover))}. Whatever you do, ${called(strategy.prover)} ${result}.`;
  }

  function status() {
    const { clicked, replies, options, ending } = now();
    const isPartner = steps[steps.length - 2]?.pairs
      .some(pair => pair.includes(clicked[0]) && pair.includes(replies[0]));
    const sentences = [];
    if (clicked.length) sentences.push(`You took ${names(clicked)}.`);
    if (replies.length) {
      const verb = clicked.length ? "answers" : "begins with";
      sentences.push(`The strategy ${verb} ${names(replies, ", then ")}${isPartner ? ", its partner" : ""}.`);
    }
    if (!ending) {
      sentences.push(options.size ? "Your move." : "The page stops here; the game goes on.");
    } else if (!ending.outcome) {
      sentences.push(`After ${count(strategy.depth)} you have not won, which is all that was claimed.`);
    } else {
      const line = ending.line.length ? `completed the line {${names(ending.line)}}` : "met its condition";
      sentences.push(ending.by ? `${capital(called(ending.by))} has ${line}.` : "The board is full.");
      sentences.push(ending.outcome === "draw" ? "The game is a draw." : `${capital(called(ending.outcome))} wins.`);
    }
    return sentences.join(" ");
  }

  const centre = cell => [+targets[cell].dataset.x, +targets[cell].dataset.y];

  function shape(tag, attributes) {
    const element = document.createElementNS(svg.namespaceURI, tag);
    Object.entries(attributes).forEach(entry => element.setAttribute(...entry));
    return element;
  }

  // An arc bends towards the middle of the board, so as to pass by the cells between its ends.
  function arc(pair) {
    const [[x1, y1], [x2, y2]] = pair.map(centre);
    const box = svg.viewBox.baseVal;
    const [x, y, dx, dy] = [(x1 + x2) / 2, (y1 + y2) / 2, y1 - y2, x2 - x1];
    const inwards = dx * (box.x + box.width / 2 - x) + dy * (box.y + box.height / 2 - y) < 0 ? -1 : 1;
    const bend = inwards * Math.min(0.5, 40 / Math.hypot(dx, dy));
    const ends = pair.map(centre).map(([cx, cy]) => shape("circle", { cx, cy, r: 4 }));
    return [shape("path", { d: `M${x1} ${y1}Q${x + bend * dx} ${y + bend * dy} ${x2} ${y2}` }), ...ends];
  }

  function showBoard(moves) {
    const { options, pairs, replies, ending } = now();
    const holders = new Map(PLAYERS.flatMap((player, i) => game.start[i].map(cell => [cell, player])));
    const numbers = new Map(moves.map(({ cell }, i) => [cell, i + 1]));
    moves.forEach(({ cell, player }) => holders.set(cell, player));
    for (const part of parts) {
      const [cell, is] = [+part.dataset.cell, kind => part.classList.contains(kind)];
      let on = is(holders.get(cell)) && holders.has(+part.dataset.needs);
      if (is("number")) on &&= numbers.has(cell);
      if (is("shade")) on = Boolean(ending?.line.includes(cell));
      if (is("name")) on = !holders.has(cell);
      if (on && is("number")) part.querySelector("text").textContent = numbers.get(cell);
      part.classList.toggle("on", on);
      part.classList.toggle("last", replies.includes(cell));
    }
    for (const element of clickable) {
      const option = options.get(+element.dataset.cell);
      element.classList.toggle("legal", Boolean(option));
      element.classList.toggle("fatal", Boolean(option) && isFatal(option));
    }
    svg.querySelector(".pairs").replaceChildren(...pairs.flatMap(arc));
  }

  function say(id, text) {
    byId(id).textContent = text;
    byId(id).hidden = !text;
  }

  function show() {
    const { pairs, options, ending } = now();
    const moves = steps.flatMap(({ clicked, replies }) => [
      ...clicked.map(cell => ({ cell, player: other(strategy.prover) })),
      ...replies.map(cell => ({ cell, player: strategy.prover })),
    ]);
    showBoard(moves);
    say("aim", aim());
    say("status", status());
    byId("status").classList.toggle("over", Boolean(ending));
    const inOrder = pairs.map(pair => [...pair].sort(byOrder)).sort((a, b) => a[0] - b[0]);
    const listed = inOrder.map(pair => `{${names(pair, ",")}}`).join(" ");
    say("pairs", listed && `The strategy answers within these pairs: ${listed}`);
    say("opening", strategy.opening === null ? "" :
      `This strategy is too large for one page, which holds only its opening: at least ${count(strategy.opening)} ` +
      "of any play. The command “gamecert play” plays the certificate to the end.");
    const marks = game.shared ? "Taken cells belong to both players." :
      "The first player's cells are black or solid, and the second player's white or dashed.";
    say("legend", marks + ([...options.values()].some(isFatal) ? " A grey cell loses at once." : ""));
    byId("moves").replaceChildren(...moves.map(({ cell, player }) => Object.assign(
      document.createElement("li"),
      { textContent: game.names[cell], className: player === strategy.prover ? "reply" : "" })));
    byId("undo").disabled = byId("restart").disabled = steps.length === 1;
  }

  // Shows the play, and keeps it in the address, so that it can be reloaded or passed on.
  function changed() {
    show();
    const play = [strategies.indexOf(strategy), ...steps.flatMap(step => step.clicked)];
    history.replaceState(null, "", `#${play.join("-")}`);
  }

  function load() {
    const [index, ...cells] = location.hash.slice(1).split("-").map(Number);
    begin(strategies[index] ? index : 0);
    cells.every(take);
    show();
  }

  function keep(count) {
    steps.length = Math.max(1, count);
    changed();
  }

  // Moves the focus to the nearest legal cell; given a direction, the nearest that lies that way.
  function focusFrom(cell, [dx, dy] = [0, 0]) {
    const [x, y] = centre(cell);
    const cost = to => {
      const [u, v] = [centre(to)[0] - x, centre(to)[1] - y];
      if ((dx || dy) && u * dx + v * dy <= 0) return Infinity;
      return Math.hypot(u, v) + 2 * Math.abs(u * dy - v * dx);
    };
    const [best] = [...now().options.keys()].filter(to => cost(to) < Infinity).sort((a, b) => cost(a) - cost(b));
    targets[best]?.focus();
  }

  const cellOf = event => Number(event.target.closest?.(".legal")?.dataset.cell);
  const ARROWS = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] };

  document.addEventListener("keydown", event => {
    if (event.ctrlKey || event.metaKey || event.altKey || event.target === byId("strategy")) return;
    const [cell, key] = [cellOf(event), event.key];
    const isOnBoard = !Number.isNaN(cell);
    if (isOnBoard && (key === "Enter" || key === " ")) {
      take(cell);
      changed();
      byId("status").focus({ preventScroll: true });
      focusFrom(cell);
    } else if (isOnBoard && key in ARROWS) {
      focusFrom(cell, ARROWS[key]);
    } else if (key === "ArrowLeft" || key === "ArrowRight") {
      // Away from the board, up and down still scroll the page.
      focusFrom(0);
    } else if (/^[ur]$/i.test(key)) {
      const [undone] = now().clicked;
      keep(/u/i.test(key) ? steps.length - 1 : 1);
      targets[undone]?.focus();
    } else {
      return;
    }
    event.preventDefault();
  });

  function point(cell) {
    const pair = now().pairs.find(pair => pair.includes(cell)) ?? [cell];
    clickable.forEach(element => element.classList.toggle("pointed", pair.includes(+element.dataset.cell)));
  }

  ["pointerover", "focusin"].forEach(type => svg.addEventListener(type, event => point(cellOf(event))));
  ["pointerleave", "focusout"].forEach(type => svg.addEventListener(type, () => point()));
  svg.addEventListener("click", event => take(cellOf(event)) && changed());
  byId("undo").addEventListener("click", () => keep(steps.length - 1));
  byId("restart").addEventListener("click", () => keep(1));
  byId("strategy").addEventListener("change", event => {
    begin(event.target.selectedIndex);
    changed();
  });
  window.addEventListener("hashchange", load);

  // A small board is enlarged only so far, and a large one scrolls rather than shrink too much.
  const { width, height } = svg.viewBox.baseVal;
  Object.assign(svg.style, {
    minWidth: `${0.35 * width}px`, maxWidth: `${2.6 * width}px`, maxHeight: `max(80vh, ${0.35 * height}px)`,
  });
  targets.forEach(target => target.setAttribute("tabindex", 0));
  byId("strategy").append(...strategies.map(({ prover }) => new Option(`the strategy of ${called(prover)}`)));
  byId("choice").hidden = strategies.length < 2;
  load();
})();
