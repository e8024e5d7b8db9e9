// Nested boxes whose areas are bytes. An item is a tensor, or a module with `children`.

const HUES = [214, 162, 36, 276, 350, 188, 88, 18, 244, 316];
const HEADER_HEIGHT = 19;
const CHARACTER_WIDTH = 6.8;
const LEAST_AREA = 130;

/** Cuts a rectangle into one for each item, largest first, in strips that keep them near square. */
function squarify(items, { x, y, width, height }) {
  const scale = (width * height) / items.reduce((sum, item) => sum + item.bytes, 0);
  const placed = [];
  for (let start = 0; start < items.length; ) {
    const isColumn = width >= height;
    const side = isColumn ? height : width;
    let end = start;
    let area = 0;
    for (let best = Infinity; end < items.length; end++) {
      const last = items[end].bytes * scale;
      const square = ((area + last) / side) ** 2;
      const worst = Math.max((items[start].bytes * scale) / square, square / last);
      if (end > start && worst > best) break;
      best = worst;
      area += last;
    }
    const depth = area / side;
    for (let along = 0; start < end; start++) {
      const length = (items[start].bytes * scale) / depth;
      placed.push(
        isColumn
          ? { x, y: y + along, width: depth, height: length }
          : { x: x + along, y, width: length, height: depth },
      );
      along += length;
    }
    if (isColumn) [x, width] = [x + depth, width - depth];
    else [y, height] = [y + depth, height - depth];
  }
  return placed;
}

/** Those that would be large enough to see, and then one item for all the others. */
function visibleChildren(module, area) {
  const shown = [];
  const rest = { bytes: 0, count: 0, parent: module };
  for (const child of module.children) {
    if (child.bytes > 0 && (child.bytes / module.bytes) * area >= LEAST_AREA) {
      shown.push(child);
    } else {
      rest.bytes += child.bytes;
      rest.count += child.count;
    }
  }
  rest.label = rest.name = counted(rest.count, "smaller tensor");
  return rest.bytes > 0 ? [...shown, rest] : shown;
}

/** A frame would say nothing around a submodule that has nearly all its bytes, so the two join. */
function joinedWithMainPart(item) {
  let { label } = item;
  let content = item;
  while (content.children?.[0].children && content.children[0].bytes > 0.99 * item.bytes) {
    [content] = content.children;
    label += `.${content.own}`;
  }
  return { label, content };
}

/** Where `layers.12` would be cut short, it is the number that tells it from its neighbours. */
function fitted(label, item, width) {
  const index = item.own?.match(/^\d+(?=\.|$)/);
  return index && label.length * CHARACTER_WIDTH > width - 12 ? `#${index}` : label;
}

function drawTreemap(view, top, open) {
  const whole = { x: -1, y: -1, width: view.clientWidth + 2, height: view.clientHeight + 2 };
  const boxes = document.createDocumentFragment();
  let huesUsed = 0;

  function drawChildren(module, room, hue) {
    const children = visibleChildren(module, room.width * room.height);
    squarify(children, room).forEach((place, i) => drawBox(children[i], place, hue));
  }

  function drawBox(item, { x, y, width, height }, inheritedHue) {
    if (!(width >= 3 && height >= 3)) return;
    const share = item.bytes / top.bytes;
    const joined = joinedWithMainPart(item);
    // A module of a weight and a bias says more as one box.
    const isWorthOpening = joined.content.hasModules || (joined.content.count > 2 && share > 0.2);
    const isFrame = item.children && isWorthOpening && width > 104 && height > 68;
    // A large module stays grey, so that its parts can differ in colour.
    const hue = inheritedHue ?? (isFrame && share > 0.2 ? null : HUES[huesUsed++ % HUES.length]);

    const box = element("div", `box ${isFrame ? (hue === null ? "" : "tinted") : "leaf"}`);
    box.style.cssText = `left:${x + 1}px;top:${y + 1}px;width:${width - 2}px;height:${height - 2}px`;
    box.style.setProperty("--hue", hue);
    box.title = `${item.name}\n${sizeText(item.bytes)}, ${(100 * share).toFixed(1)}%`;
    box.onclick = () => open(item.children ? item : item.parent);
    boxes.append(box);

    const label = element("b", "", fitted(isFrame ? joined.label : item.label, item, width));
    const size = element("small", "", sizeText(item.bytes));
    if (isFrame) {
      box.append(element("div", "heading", label, size));
      const inside = { x: x + 3, y: y + HEADER_HEIGHT + 1, width: width - 6 };
      drawChildren(joined.content, { ...inside, height: height - HEADER_HEIGHT - 4 }, hue);
    } else if (width > 44 && height > 21) {
      box.classList.toggle("large", width > 220 && height > 120);
      box.append(element("div", "", label));
      if (height > 37 && width > 58) box.append(element("div", "", size));
    }
  }

  if (top.bytes > 0) drawChildren(top, whole, null);
  view.replaceChildren(top.bytes > 0 ? boxes : element("p", "faint", "No tensor holds any bytes."));
  if (top.bytes === 0) view.style.height = "auto";
}
