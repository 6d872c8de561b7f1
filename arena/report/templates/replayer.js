// Names reach the page only as text nodes, so no name can be markup.
const byId = (id) => document.getElementById(id);
const replays = JSON.parse(byId("replays").textContent);
const SUITS = { c: "♣", d: "♦", h: "♥", s: "♠" };
let place = { hand: 0, step: 0 };

function element(className, ...children) {
  const made = document.createElement("div");
  made.className = className;
  made.append(...children);
  return made;
}

function drawCards(cards) {
  const drawn = cards.map(([rank, suit]) =>
    suit in SUITS ? element(`card suit-${suit}`, rank + SUITS[suit]) : element("card face-down"),
  );
  return element("cards", ...drawn);
}

// A bet has a slot of its own beside the seat, so it cannot cover anything.
function drawSeat(hand, step, seat) {
  const { name, cards, net } = hand.seats[seat];
  const stack = element("stack", step.stacks[seat]);
  if (seat === hand.seats.length - 1) stack.append(element("button", "D"));
  const plate = element("plate", element("name", name), stack);
  plate.title = name;
  const slot = element("slot");
  if (step.bets[seat]) slot.append(element("bet", step.bets[seat]));
  if (step === hand.steps.at(-1) && net) slot.append(element(net[0] === "+" ? "net won" : "net lost", net));
  const drawn = element("seat", element("player", drawCards(cards), plate), slot);
  drawn.classList.toggle("acting", step.actors.includes(seat));
  drawn.classList.toggle("folded", step.folded.includes(seat));
  return drawn;
}

// The front seat is at the bottom, and play goes clockwise.
function drawTable(hand, step) {
  const count = hand.seats.length;
  const [front, ...others] = hand.seats.map((_, i) => drawSeat(hand, step, (hand.front + i) % count));
  const eachSide = Math.floor(others.length / 2);
  byId("bottom").replaceChildren(front);
  byId("left").replaceChildren(...others.slice(0, eachSide).reverse());
  byId("top").replaceChildren(...others.slice(eachSide, others.length - eachSide));
  byId("right").replaceChildren(...others.slice(others.length - eachSide));
  byId("boards").replaceChildren(...step.boards.map(drawCards));
  byId("pot").textContent = `Pot ${step.pot}`;
}

function drawStory(hand) {
  const lines = hand.steps.map((step, number) => {
    const line = element(step.actors.length ? "line" : "line dealer", step.text);
    line.classList.toggle("current", number === place.step);
    line.classList.toggle("to-come", number > place.step);
    line.onclick = () => show(place.hand, number);
    keepSigns(line);
    return line;
  });
  const story = byId("story");
  story.replaceChildren(...lines);
  story.scrollTop = lines[place.step].offsetTop - story.clientHeight / 2;
}

function show(handNumber, wantedStep) {
  const hand = replays[handNumber];
  const last = hand.steps.length - 1;
  place = { hand: handNumber, step: Math.max(0, Math.min(wantedStep, last)) };
  const step = hand.steps[place.step];
  byId("hand").selectedIndex = handNumber;
  byId("heading").textContent = hand.heading;
  byId("step").textContent = `${place.step + 1}/${last + 1} · ${step.text}`;
  keepSigns(byId("step"));
  drawTable(hand, step);
  drawStory(hand);
  for (const id of ["first", "previous"]) byId(id).ariaDisabled = place.step === 0;
  for (const id of ["next", "last"]) byId(id).ariaDisabled = place.step === last;
  history.replaceState(place, ""); // for a reader who leaves the page and comes back
}

function needsArrowKeys(target) {
  return target.matches("input") || (target.matches(".scroll") && target.scrollWidth > target.clientWidth);
}

byId("hand").onchange = () => show(byId("hand").selectedIndex, 0);
byId("first").onclick = () => show(place.hand, 0);
byId("previous").onclick = () => show(place.hand, place.step - 1);
byId("next").onclick = () => show(place.hand, place.step + 1);
byId("last").onclick = () => show(place.hand, Infinity);
for (const link of document.querySelectorAll("a[data-hand]")) {
  link.onclick = (event) => {
    event.preventDefault();
    location.hash = link.hash;
    byId("replayer").scrollIntoView();
    show(Number(link.dataset.hand), 0);
  };
}
addEventListener("keydown", (event) => {
  const move = { ArrowLeft: -1, ArrowRight: 1 }[event.key];
  if (!move || event.altKey || event.metaKey || needsArrowKeys(event.target)) return;
  event.preventDefault();
  show(place.hand, place.step + move);
});
addEventListener("popstate", () => show(place.hand, place.step));
addEventListener("beforeprint", () => show(place.hand, Infinity));
// The file may have been written again since the reader was here.
if (replays[history.state?.hand]) place = history.state;
show(place.hand, place.step);
