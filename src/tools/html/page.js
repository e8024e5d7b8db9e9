// Reads the data, and ties the treemap to the table. A model's text only ever becomes a text node
// or a title, never markup.
//
// A module is [parent, name]. A tensor is [name, module, type, shape, elements, bytes], and then
// either why it cannot be read, or [min, max, mean, std, zeros, nan, inf, bars], or nothing. A
// min or max that is an integer of 2^53 or more comes as text.

function byId(id) {
  return document.getElementById(id);
}

function element(tag, className, ...content) {
  const made = document.createElement(tag);
  made.className = className;
  made.append(...content);
  return made;
}

function counted(number, noun) {
  return `${number.toLocaleString("en")} ${noun}${number === 1 ? "" : "s"}`;
}

function sizeText(bytes) {
  if (bytes === null) return "\u2013";
  let unit = 0;
  for (; bytes >= 1023.95 && unit < 6; unit++) bytes /= 1024;
  return unit === 0 ? `${bytes} B` : `${bytes.toFixed(1)} ${"KMGTPE"[unit - 1]}iB`;
}

function readModules(rows) {
  const modules = [];
  for (const [position, own] of rows) {
    const parent = modules[position];
    const name = parent?.parent ? `${parent.name}.${own}` : own;
    // A bare index says little, so it takes the name of its list.
    const label = /^\d+$/.test(own) && parent?.parent ? `${parent.label}.${own}` : own;
    const module = { parent, own, name, label, children: [], bytes: 0, count: 0 };
    parent?.children.push(module);
    modules.push(module);
  }
  modules[0].label = modules[0].name = "model";
  return modules;
}

function readTensor([name, position, type, shape, elements, bytes, found], modules) {
  const [least, most, mean, std, zeros, nan, inf, bars] = Array.isArray(found) ? found : [];
  const [min, max] = [least, most].map((each) => (typeof each === "string" ? BigInt(each) : each));
  const error = typeof found === "string" ? found : null;
  const parent = modules[position];
  const label = name.startsWith(`${parent.name}.`) ? name.slice(parent.name.length + 1) : name;
  const facts = { name, label, parent, type, shape, elements, bytes, count: 1, error };
  const tensor = Object.assign(facts, { min, max, mean, std, zeros, nan, inf, bars });
  parent.children.push(tensor);
  return tensor;
}

/** Adds up the sizes, and lets a module's only submodule take its place, under both names. */
function settle(module) {
  module.children = module.children.map((child) => (child.children ? settle(child) : child));
  module.children.sort((a, b) => b.bytes - a.bytes);
  for (const child of module.children) {
    module.bytes += child.bytes;
    module.count += child.count;
    module.hasModules ||= Boolean(child.children);
  }
  const [only, other] = module.children;
  if (other || !only?.children || !module.parent) return module;
  const label = `${module.label}.${only.own}`;
  return Object.assign(only, { parent: module.parent, label, own: `${module.own}.${only.own}` });
}

function* ancestors(item) {
  for (let module = item.parent; module; module = module.parent) yield module;
}

function liesIn(tensor, module) {
  for (const each of ancestors(tensor)) if (each === module) return true;
  return false;
}

function isFaulty(tensor) {
  return Boolean(tensor.nan || tensor.inf || tensor.error);
}

const data = JSON.parse(byId("data").textContent);
const modules = readModules(data.modules);
const tensors = data.tensors.map((row) => readTensor(row, modules));
const table = new TensorTable(tensors, data.hasStatistics);
const chosen = { module: settle(modules[0]), onlyFaulty: false };

function filterTable() {
  const words = byId("search").value.toLowerCase().split(/\s+/).filter(Boolean);
  const fits = ({ name, parent, type }) => {
    const text = `${name} ${parent.parent ? parent.name : ""} ${type}`.toLowerCase();
    return words.every((word) => text.includes(word));
  };
  const isChosen = (tensor) => !chosen.module.parent || liesIn(tensor, chosen.module);
  table.show((tensor) => (!chosen.onlyFaulty || isFaulty(tensor)) && isChosen(tensor) && fits(tensor));
}

function drawMap() {
  drawTreemap(byId("treemap"), chosen.module, openModule);
  const steps = [...ancestors(chosen.module)].reverse().flatMap((module) => {
    const button = element("button", "", module.label);
    button.onclick = () => openModule(module);
    return [button, element("span", "", " / ")];
  });
  const here = chosen.module.parent ? chosen.module.label : "Click a module to look inside";
  byId("trail").replaceChildren(...steps, element("span", "", here));
}

function openModule(module) {
  chosen.module = module;
  drawMap();
  filterTable();
}

function announceFaults() {
  const notFinite = tensors.filter((tensor) => tensor.nan || tensor.inf).length;
  const unreadable = tensors.filter((tensor) => tensor.error).length;
  const button = element("button", "", "Show only these");
  button.onclick = () => {
    chosen.onlyFaulty = !chosen.onlyFaulty;
    button.textContent = chosen.onlyFaulty ? "Show all" : "Show only these";
    openModule(modules[0]);
    byId("tensors").scrollIntoView();
  };
  byId("faults").hidden = notFinite + unreadable === 0;
  byId("faults").append(
    notFinite ? `NaN or infinity in ${counted(notFinite, "tensor")}. ` : "",
    unreadable ? `${counted(unreadable, "tensor")} could not be read. ` : "",
    button,
  );
}

byId("search").oninput = filterTable;
window.onresize = drawMap;
announceFaults();
drawMap();
