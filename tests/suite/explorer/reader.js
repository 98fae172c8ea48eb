// Plays on an explorer page as a reader would, and writes down what is on the screen after each act.
(() => {
  const all = selector => [...document.querySelectorAll(selector)];
  const visible = selector => all(selector).filter(element => element.getBoundingClientRect().width +
    element.getBoundingClientRect().height > 0);
  const cells = selector => visible(selector).map(element => +element.dataset.cell);
  const text = selector => visible(selector).map(element => element.textContent).join("");
  const screen = () => ({
    moves: all("#moves li").map(item => item.textContent),
    marks: [cells(".mark.first"), cells(".mark.second")],
    legal: cells(".target"),
    line: cells(".shade"),
    pairs: visible(".pairs path").length,
    status: text("#status"),
    notice: text("#opening"),
  });
  let seed = 1;
  const pick = list => list[(seed = (seed * 48271) % 2147483647) % list.length];
  const press = key =>
    document.activeElement.dispatchEvent(new KeyboardEvent("keydown", { key, bubbles: true }));

  // Each way to move gives the cell that it aimed at.
  function byMouse() {
    const target = pick(visible(".target"));
    const { x, y, width, height } = target.getBoundingClientRect();
    const hit = document.elementFromPoint(x + width / 2, y + height / 2);
    hit.dispatchEvent(new MouseEvent("click", { bubbles: true }));
    return +target.dataset.cell;
  }
  function byKeys() {
    press("ArrowRight");
    for (let i = 0; i < 3; i++) press(pick(["ArrowLeft", "ArrowRight", "ArrowUp", "ArrowDown"]));
    const cell = +document.activeElement.dataset.cell;
    press(pick(["Enter", " "]));
    return cell;
  }
  const button = id => () => document.getElementById(id).click();
  const hands = [
    { move: byMouse, undo: button("undo"), restart: button("restart") },
    { move: byKeys, undo: () => press("u"), restart: () => press("r") },
  ];

  const choice = document.getElementById("strategy");
  const strategies = [...choice.options].map((_, index) => {
    choice.selectedIndex = index;
    choice.dispatchEvent(new Event("change"));
    return Array.from({ length: 12 }, (_, round) => {
      const hand = hands[round % 2];
      const play = { screens: [screen()], aimed: [] };
      // The bound ends a play whose moves have no effect.
      while (visible(".target").length && play.aimed.length < 100) {
        play.aimed.push(hand.move());
        play.screens.push(screen());
      }
      hand.undo();
      play.undone = screen();
      hand.restart();
      return play;
    });
  });
  const log = { strategies, title: text("h1"), foreign: all("img, b").length };
  // The page comes back as HTML, so the log avoids every character that would be escaped.
  const escaped = c => `\\u${c.charCodeAt(0).toString(16).padStart(4, "0")}`;
  document.documentElement.textContent = JSON.stringify(log).replace(/[<>&\u00a0]/g, escaped);
})();
