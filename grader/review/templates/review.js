// The marking page. Only HTML that the server has made safe goes into innerHTML; all else is set as text.

const AHEAD = 5; // unmarked answers that are fetched before they are asked for
const $ = (id) => document.getElementById(id);
const view = { questions: [], question: null, at: 0, showing: null, names: false, everything: false };
const fetched = new Map(); // an answer's address -> the promise of its HTML
const unsaved = new Map(); // an answer's address -> its pile, until the server has its mark
let saving = Promise.resolve();

const current = () => view.question.piles[view.at];
const address = (pile) => `questions/${encodeURIComponent(view.question.name)}/${pile.id}`;
const waits = (state) => state === "open" || state === "flagged";

async function ask(path, method = "GET", body) {
  const response = await fetch(path, { method, body: JSON.stringify(body), keepalive: method !== "GET" });
  if (!response.ok) throw Object.assign(new Error(await response.text()), { status: response.status });
  return response.json();
}

function complain(error) {
  $("problem").textContent = !error ? "" : error.status ? error.message : "The server does not answer. Is `grader review` running?";
  $("problem").hidden = !error;
}

// Showing

function content(pile) {
  const path = `${address(pile)}?${view.names ? "names&" : ""}${view.everything ? "everything" : ""}`;
  if (!fetched.has(path)) {
    fetched.set(path, ask(path));
    fetched.get(path).catch(() => fetched.delete(path));
    if (fetched.size > 30) fetched.delete(fetched.keys().next().value);
  }
  return fetched.get(path);
}

// The place moves at once, before the answer arrives, so that what is typed next cannot go to the answer before.
function show(at) {
  const { piles, written } = view.question;
  view.at = Math.min(Math.max(at, 0), piles.length - 1);
  const pile = current();
  const place = `${view.at + 1} of ${piles.length}`;
  $("who").textContent = written ? `Answer ${place}` : `Group ${place} · ${pile.size} student${pile.size > 1 ? "s" : ""}`;
  $("answer").textContent = $("beside").textContent = "";
  fillFields();
  drawMark();
  const showing = (view.showing = content(pile).then((shown) => view.showing === showing && drawAnswer(shown), complain));
}

function drawAnswer({ names, answer, beside }) {
  if (names) $("who").append(` · ${names}`);
  $("answer").innerHTML = answer;
  $("beside").innerHTML = beside;
  $("beside").scrollTop = 0;
  for (const link of document.querySelectorAll("#desk a")) link.target = "_blank";
  const { piles } = view.question;
  const coming = [...piles.slice(view.at + 1), ...piles.slice(0, view.at)].filter((pile) => waits(pile.state));
  for (const next of [piles[view.at + 1], ...coming.slice(0, AHEAD)]) if (next) content(next);
}

function fillFields() {
  $("points").value = current().mark.points ?? "";
  $("comment").value = current().mark.comment;
}

function drawMark() {
  const pile = current();
  $("score").textContent = pile.score ?? "–";
  $("flag").hidden = !pile.flag;
  $("flag").firstChild.textContent = pile.flag.replaceAll("`", "");
  for (const row of $("rubric").children) row.querySelector(".give").ariaPressed = pile.mark.items.includes(row.item.id);
  const listed = view.questions.find((each) => each.name === view.question.name);
  listed.states = view.question.piles.map((each) => each.state);
  listed.option.textContent = caption(listed);
  const total = listed.states.filter((state) => state !== "blank").length;
  const done = total - listed.states.filter(waits).length;
  Object.assign($("progress"), { max: total || 1, value: done });
  $("count").textContent = `${done} of ${total} marked`;
}

function caption({ name, written, states }) {
  const left = states.filter(waits).length;
  return `${name}: ${written ? `${left} to mark` : `${states.length} group${states.length > 1 ? "s" : ""} of wrong answers`}`;
}

// A browser's number field drops a decimal comma without a word, which turns 0,5 into 5.
const numberIn = (field) => Number(field.value.replace(",", "."));

function drawRubric() {
  const rows = view.question.rubric.map((item, index) => {
    const row = $("item").content.firstElementChild.cloneNode(true);
    const [give, text, worth, remove] = row.children;
    const path = `rubric/${encodeURIComponent(view.question.name)}/${item.id}`;
    row.item = item;
    give.textContent = index + 1;
    text.value = item.text;
    worth.value = item.points;
    remove.hidden = item.from_key;
    give.onclick = () => act(() => toggle(index));
    remove.onclick = () => act(() => changeRubric(path, "DELETE"));
    text.onchange = worth.onchange = () => {
      if (!text.reportValidity() || !worth.reportValidity()) return;
      const edited = { text: text.value, points: numberIn(worth) };
      act(() => changeRubric(path, "PUT", edited));
    };
    return row;
  });
  $("rubric").replaceChildren(...rows);
}

async function load(name) {
  const settled = saving;
  await settled;
  if (unsaved.size && saving === settled) return false;
  const question = await ask(`questions/${encodeURIComponent(name)}`);
  if (saving !== settled) return load(name); // a mark was given meanwhile, and this list may lack it
  view.question = question;
  return true;
}

async function open(name) {
  $("marking").inert = true;
  if (await load(name).finally(() => ($("marking").inert = false))) {
    $("prompt").innerHTML = view.question.prompt;
    $("prompt").hidden = !view.question.prompt;
    $("model").innerHTML = view.question.model;
    $("model-box").hidden = !view.question.model;
    $("out-of").textContent = `/ ${view.question.points}`;
    history.replaceState(null, "", `#${encodeURIComponent(name)}`);
    drawRubric();
    show(view.question.piles.findIndex((pile) => waits(pile.state)));
  }
  $("questions").value = view.question.name;
}

function nextWaiting() {
  const { piles } = view.question;
  for (let step = 1; step < piles.length; step++) {
    const at = (view.at + step) % piles.length;
    if (waits(piles[at].state)) return at;
  }
  return view.at;
}

// Marking

function mark(change) {
  const pile = current();
  pile.mark = { ...pile.mark, ...change };
  unsaved.set(address(pile), pile);
  $("saved").textContent = "Saving…";
  drawMark();
  saving = saving.then(save);
}

// One request at a time, each with the newest mark, so that an older one can never land last.
async function save() {
  let failure = null;
  for (const [path, pile] of [...unsaved]) {
    const sent = pile.mark;
    try {
      const { mark: _, ...outcome } = await ask(path, "PUT", sent);
      if (pile.mark !== sent) continue;
      Object.assign(pile, outcome);
      unsaved.delete(path);
    } catch (error) {
      failure = error;
    }
  }
  complain(failure);
  $("saved").textContent = failure ? "Not saved" : unsaved.size ? "Saving…" : "Saved";
  drawMark();
}

function toggle(index) {
  const item = view.question.rubric[index];
  if (!item) return;
  const { items } = current().mark;
  mark({ items: items.includes(item.id) ? items.filter((id) => id !== item.id) : [...items, item.id], points: null });
  fillFields();
}

function replaceMark(change) {
  mark({ items: [], ...change });
  fillFields();
}

async function changeRubric(path, method, body) {
  await saving;
  const { id } = await ask(path, method, body);
  const shown = current().id;
  if (!(await load(view.question.name))) return;
  if (method !== "PUT") drawRubric(); // after an edit, the marker may already be typing in the next field
  show(view.question.piles.findIndex((pile) => pile.id === shown));
  if (method === "POST") toggle(view.question.rubric.findIndex((item) => item.id === id));
  else $("saved").textContent = "Saved";
}

// Keys act in order, each on the answer that the one before it brought up, however fast they are pressed.
let acting = Promise.resolve();
function act(action) {
  if (!unsaved.size) complain(null);
  acting = acting.then(action).catch(complain);
}

function otherQuestion(step) {
  const other = view.questions[view.questions.findIndex((each) => each.name === view.question.name) + step];
  return other && open(other.name);
}

function flip(setting) {
  view[setting] = !view[setting];
  return show(view.at);
}

const keys = {
  j: () => show(view.at + 1),
  k: () => show(view.at - 1),
  ArrowRight: () => show(view.at + 1),
  ArrowLeft: () => show(view.at - 1),
  Enter: () => show(nextWaiting()),
  "]": () => otherQuestion(1),
  "[": () => otherQuestion(-1),
  f: () => replaceMark({ points: view.question.points }),
  0: () => replaceMark({ points: 0 }),
  u: () => replaceMark({ points: null, comment: "" }),
  s: () => mark({}),
  n: () => flip("names"),
  o: () => flip("everything"),
};
for (let digit = 1; digit <= 9; digit++) keys[digit] = () => toggle(digit - 1);
const fields = { p: $("points"), c: $("comment"), a: $("new-item").elements.text };

document.addEventListener("keydown", (event) => {
  const { key, target } = event;
  if (!view.question || event.metaKey || ((event.ctrlKey || event.altKey) && !"[]".includes(key))) return;
  if (target.matches("input, textarea, select")) {
    if (key === "Escape" || (key === "Enter" && target.matches("#points, #rubric *"))) {
      event.preventDefault();
      target.blur();
    }
  } else if (key in fields) {
    event.preventDefault();
    fields[key].focus();
  } else if (key in keys && !(key === "Enter" && target.matches("button, summary, a"))) {
    event.preventDefault();
    act(keys[key]);
  }
});

// A clicked button would keep the focus, and Enter would press it again.
document.addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
$("previous").onclick = () => act(keys.k);
$("next").onclick = () => act(keys.j);
$("keep").onclick = () => act(keys.s);
$("questions").onchange = ({ target }) => {
  const name = target.value;
  target.blur();
  act(() => open(name));
};
$("comment").oninput = () => mark({ comment: $("comment").value });
let pointsBefore = null;
const pointsFit = () => numberIn($("points")) >= 0 && numberIn($("points")) <= view.question.points;
$("points").onfocus = () => (pointsBefore = current().mark.points ?? null);
// On the way to a refused 15, a 1 was typed and saved, so the earlier points are put back.
$("points").oninput = () => mark({ points: !$("points").value.trim() ? null : pointsFit() ? numberIn($("points")) : pointsBefore });
$("points").onblur = () => {
  if (pointsFit()) return;
  const message = `“${$("points").value}” was not saved; give from 0 to ${view.question.points} points.`;
  saving.then(() => complain({ status: 400, message }));
  fillFields();
};
$("new-item").onsubmit = (event) => {
  event.preventDefault();
  const { text, points } = event.target.elements;
  const item = { text: text.value, points: numberIn(points) };
  event.target.reset();
  document.activeElement.blur();
  act(() => changeRubric(`rubric/${encodeURIComponent(view.question.name)}`, "POST", item));
};
addEventListener("beforeunload", (event) => unsaved.size && event.preventDefault());
setInterval(() => $("saved").textContent === "Not saved" && (saving = saving.then(save)), 2000);

act(async () => {
  const { title, names, questions } = await ask("questions");
  Object.assign(view, { names, questions });
  document.title = `Marking ${title}`;
  $("title").textContent = title;
  $("nothing").hidden = questions.length > 0;
  $("questions").hidden = $("progress").hidden = !questions.length;
  if (!questions.length) return;
  for (const each of questions) $("questions").add((each.option = new Option(caption(each), each.name)));
  const asked = questions.find((each) => `#${encodeURIComponent(each.name)}` === location.hash);
  $("desk").hidden = false;
  await open((asked ?? questions.find((each) => each.states.some(waits)) ?? questions[0]).name);
});
