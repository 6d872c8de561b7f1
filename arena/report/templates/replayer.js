// Names reach the page only as text nodes, so no name can be markup.
const replays = JSON.parse(document.getElementById("replays").textContent);
const byId = (id) => document.getElementById(id);
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
let stepNumber = 0;

function element(className, ...children) {
  const made = document.createElement("div");
  made.className = className;
  made.append(...children);
  return made;
}

function card([rank, suit]) {
  return suit in SUITS ? element(`card suit-${suit}`, rank + SUITS[suit]) : element("card hidden", "?");
}

// The front seat is at the bottom, and play goes clockwise.
function placed(made, hand, seat, across, down) {
  const angle = 2 * Math.PI * ((seat - hand.front) / hand.seats.length + 0.25);
  made.style.left = `${50 + across * Math.cos(angle)}%`;
  made.style.top = `${50 + down * Math.sin(angle)}%`;
  return made;
}

function drawSeat(hand, step, { name, cards }, seat) {
  const plate = element("plate", element("name", name), element("stack", step.stacks[seat]));
  plate.title = name;
  const drawn = element("seat", ...cards.map(card), plate);
  drawn.classList.toggle("acting", step.actor === seat);
  drawn.classList.toggle("folded", step.folded.includes(seat));
  if (seat === hand.seats.length - 1) drawn.append(element("button", "D"));
  const bets = step.bets[seat] ? [placed(element("bet", step.bets[seat]), hand, seat, 25, 22)] : [];
  return [placed(drawn, hand, seat, 38, 38), ...bets];
}

function show(wanted) {
  const hand = replays[byId("hand").selectedIndex];
  const last = hand.steps.length - 1;
  stepNumber = Math.max(0, Math.min(wanted, last));
  const step = hand.steps[stepNumber];
  byId("heading").textContent = hand.heading;
  byId("board").replaceChildren(...hand.board.slice(0, step.board).map(card));
  byId("pot").textContent = `Pot ${step.pot}`;
  byId("seats").replaceChildren(...hand.seats.flatMap((each, seat) => drawSeat(hand, step, each, seat)));
  byId("step").textContent = `${stepNumber + 1}/${last + 1} · ${step.text}`;
  byId("whole-hand").textContent = hand.steps.map((each) => each.text).join(". ") + ".";
  for (const id of ["first", "previous"]) byId(id).ariaDisabled = stepNumber === 0;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = stepNumber === last;
}

if (replays.length) {
  byId("hand").onchange = byId("first").onclick = () => show(0);
  byId("previous").onclick = () => show(stepNumber - 1);
  byId("next").onclick = () => show(stepNumber + 1);
  byId("last").onclick = () => show(Infinity);
  addEventListener("keydown", (event) => {
    const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
    if (!move || event.altKey || event.metaKey || event.target.closest?.(".scroll")) return;
    event.preventDefault();
    show(stepNumber + move);
  });
  addEventListener("beforeprint", () => show(Infinity));
  show(0);
}
