// The table of tensors. Only the rows in sight exist, so their number does not matter.

const ROW_HEIGHT = 28;
const ROWS_IN_SIGHT = 24;
/** Browsers limit an element's height, so past this a pixel of scrolling passes more rows. */
const MOST_HEIGHT = 8e6;

function numberText(figure) {
  if (figure == null) return "\u2013";
  const number = Number(figure);
  const size = Math.abs(number);
  if (Number.isInteger(number) && size < 1e7) return number.toLocaleString("en");
  return size >= 1e-3 && size < 1e4 ? number.toPrecision(4) : number.toExponential(2);
}

/** From a letter for each bin: `a` for an empty one, up to `z`. */
function histogram({ bars, min, max }) {
  if (!bars) return "";
  const [svg, path] = ["svg", "path"].map((tag) =>
    document.createElementNS("http://www.w3.org/2000/svg", tag),
  );
  const slots = Math.max(bars.length, 16);
  const heights = [...bars].map((letter) => letter.charCodeAt(0) - "a".charCodeAt(0));
  svg.setAttribute("viewBox", `${(bars.length - slots) / 2} 0 ${slots} 25`);
  svg.setAttribute("preserveAspectRatio", "none");
  svg.setAttribute("aria-label", `From ${numberText(min)} to ${numberText(max)}`);
  path.setAttribute("d", `M0 25${heights.map((height) => `V${25 - height}h1`).join("")}V25z`);
  svg.append(path);
  return svg;
}

/** A name such as `onnx::MatMul_7` is followed by the module that it was found to belong to. */
function nameParts({ name, parent }) {
  const isTelling = /[./]/.test(name) || !parent.parent;
  const parts = document.createDocumentFragment();
  for (const text of isTelling ? [name] : [name, parent.name]) {
    parts.append(element("span", "", element("bdi", "", text)));
  }
  return parts;
}

const statistic = (title, key, more) => ({
  title,
  key,
  style: "number",
  show: (tensor) => numberText(tensor[key]),
  ...more,
});
const FACT_COLUMNS = [
  { title: "Name", key: "name", style: "tensor", rises: true, show: nameParts },
  { title: "Type", key: "type", style: "", rises: true, show: (t) => t.type },
  { title: "Shape", key: "elements", style: "", show: (t) => t.shape },
  { title: "Size", key: "bytes", style: "number", show: (t) => sizeText(t.bytes) },
];
const STATISTIC_COLUMNS = [
  { title: "Histogram", style: "number", show: histogram },
  statistic("Min", "min", { rises: true }),
  statistic("Max", "max"),
  statistic("Mean", "mean"),
  statistic("Std", "std"),
  statistic("Zeros", "zeros", { isCount: true }),
  statistic("NaN", "nan", { isCount: true, isFault: true }),
  statistic("Inf", "inf", { isCount: true, isFault: true }),
];

class TensorTable {
  constructor(tensors, hasStatistics) {
    this.columns = hasStatistics ? [...FACT_COLUMNS, ...STATISTIC_COLUMNS] : FACT_COLUMNS;
    this.tensors = tensors;
    this.wanted = () => true;
    byId("table").classList.toggle("statistics", hasStatistics);
    byId("table").onscroll = () => this.drawRows();
    this.sortBy(FACT_COLUMNS.at(-1));
  }

  /** A second time turns the order around. Tensors without the value always come last. */
  sortBy(column) {
    this.rises = column === this.sorted ? !this.rises : Boolean(column.rises);
    this.sorted = column;
    const { key } = column;
    const natural = new Intl.Collator("en", { numeric: true }).compare;
    const compare = key === "name" || key === "type" ? natural : (a, b) => (a > b) - (a < b);
    const direction = this.rises ? 1 : -1;
    const known = this.tensors.filter((tensor) => tensor[key] != null);
    known.sort((a, b) => direction * compare(a[key], b[key]));
    this.ordered = known.concat(this.tensors.filter((tensor) => tensor[key] == null));
    byId("titles").replaceChildren(...this.columns.map((each) => this.title(each)));
    this.show(this.wanted);
  }

  show(wanted) {
    this.wanted = wanted;
    this.shown = this.ordered.filter(wanted);
    const bytes = this.shown.reduce((sum, tensor) => sum + tensor.bytes, 0);
    const part = this.shown.length < this.tensors.length ? `${numberText(this.shown.length)} of ` : "";
    byId("count").textContent = `${part}${numberText(this.tensors.length)}, ${sizeText(bytes)}`;
    byId("extent").style.height = `${Math.min(this.shown.length * ROW_HEIGHT, MOST_HEIGHT)}px`;
    byId("table").scrollTop = 0;
    this.drawRows();
  }

  drawRows() {
    const { scrollTop, scrollHeight, clientHeight } = byId("table");
    const hidden = Math.max(this.shown.length * ROW_HEIGHT - MOST_HEIGHT, 0);
    const passed = scrollTop + (hidden && (hidden * scrollTop) / (scrollHeight - clientHeight));
    const first = Math.max(Math.floor(passed / ROW_HEIGHT) - ROWS_IN_SIGHT, 0);
    const tensors = this.shown.slice(first, first + 3 * ROWS_IN_SIGHT);
    byId("rows").style.top = `${scrollTop - passed + first * ROW_HEIGHT}px`;
    byId("rows").replaceChildren(...tensors.map((tensor) => this.row(tensor)));
  }

  title(column) {
    const label = column.key ? element("button", "", column.title) : column.title;
    const cell = element("div", column.key ? column.style : "histogram", label);
    cell.setAttribute("role", "columnheader");
    if (column.key) label.onclick = () => this.sortBy(column);
    if (column === this.sorted) cell.setAttribute("aria-sort", this.rises ? "ascending" : "descending");
    return cell;
  }

  row(tensor) {
    const cells = (tensor.error ? FACT_COLUMNS : this.columns).map((column) => {
      const cell = element("div", column.style, column.show(tensor));
      if (column.isCount && !tensor[column.key]) cell.classList.add("faint");
      if (column.isFault && tensor[column.key]) cell.classList.add("alarm");
      cell.title = column.style === "number" ? (tensor[column.key] ?? "") : cell.firstChild.textContent;
      return cell;
    });
    if (tensor.error) {
      cells.push(Object.assign(element("div", "unreadable", tensor.error), { title: tensor.error }));
    }
    for (const cell of cells) cell.setAttribute("role", "cell");
    const row = element("div", "", ...cells);
    row.setAttribute("role", "row");
    return row;
  }
}
