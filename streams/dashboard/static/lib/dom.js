/** Building and updating elements. Strings always become text, never markup. */

/** @typedef {Node | string | number | false | null | undefined} Child */
/** @typedef {string | number | boolean | undefined | Record<string, string | number>} Value */

const SVG = "http://www.w3.org/2000/svg";
const CONTROLS = ":is(a[href], button, input, select, summary, [tabindex]):not(:disabled)";

/**
 * An HTML element, as in `h("p.note", { hidden: false }, "Hello")`.
 * @param {string} selector A tag and its classes.
 * @param {Record<string, Value>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function h(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElement(tag), classes, attributes, children);
}

/**
 * The same for SVG.
 * @param {string} selector
 * @param {Record<string, Value>} [attributes]
 * @param {...(Child | Child[])} children
 */
export function svg(selector, attributes = {}, ...children) {
  const [tag, ...classes] = selector.split(".");
  return fill(document.createElementNS(SVG, tag), classes, attributes, children);
}

/**
 * @template {HTMLElement | SVGElement} T
 * @param {T} element
 * @param {string[]} classes
 * @param {Record<string, Value>} attributes
 * @param {(Child | Child[])[]} children
 */
function fill(element, classes, attributes, children) {
  if (classes.length) element.setAttribute("class", classes.join(" "));
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "object") {
      // The content security policy forbids style attributes, but not the style object.
      for (const [key, setting] of Object.entries(value)) {
        element.style.setProperty(key, String(setting));
      }
    } else if (value !== undefined && value !== false) {
      element.setAttribute(name, value === true ? "" : String(value));
    }
  }
  element.append(...nodes(children));
  return element;
}

/** @param {(Child | Child[])[]} children */
function nodes(children) {
  return children
    .flat()
    .filter((child) => child || child === 0)
    .map((child) => (child instanceof Node ? child : new Text(String(child))));
}

/**
 * Give `parent` these children, reusing the elements that it has, so that focus, selection and
 * transitions survive a redraw. Elements are matched by position, tag and `data-key`.
 * @param {Element} parent
 * @param {...(Child | Child[])} children
 */
export function morph(parent, ...children) {
  let old = parent.firstChild;
  for (const wanted of nodes(children)) {
    let match = old;
    while (keyOf(wanted) && match && keyOf(match) !== keyOf(wanted)) match = match.nextSibling;
    if (match && match.nodeName === wanted.nodeName && keyOf(match) === keyOf(wanted)) {
      removeUpTo(old, match);
      update(match, wanted);
      old = match.nextSibling;
    } else {
      parent.insertBefore(wanted, old);
    }
  }
  removeUpTo(old, null);
}

/** @param {Node} node */
function keyOf(node) {
  return node instanceof Element ? node.getAttribute("data-key") : null;
}

/** @param {ChildNode | null} first @param {ChildNode | null} stop */
function removeUpTo(first, stop) {
  for (let node = first; node && node !== stop; ) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

/** @param {Node} old @param {Node} wanted */
function update(old, wanted) {
  if (old.isEqualNode(wanted)) return;
  if (!(old instanceof HTMLElement || old instanceof SVGElement) || !(wanted instanceof Element)) {
    old.nodeValue = wanted.nodeValue;
    return;
  }
  for (const name of old.getAttributeNames()) {
    // Whether a <details> is open is the reader's choice.
    if (name !== "open" && !wanted.hasAttribute(name)) old.removeAttribute(name);
  }
  for (const { name, value } of wanted.attributes) {
    if (old.getAttribute(name) === value) continue;
    if (name === "style") old.style.cssText = value;
    else old.setAttribute(name, value);
  }
  morph(old, ...wanted.childNodes);
}

/**
 * The page's element with this id.
 * @param {string} id
 */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

/**
 * Answer clicks on `data-action` elements inside `root`, however often they are redrawn.
 * @param {HTMLElement} root
 * @param {Record<string, (value: string) => void>} actions Each is given `data-value`.
 */
export function onAction(root, actions) {
  root.addEventListener("click", (click) => {
    const target = click.target instanceof Element && click.target.closest("[data-action]");
    if (!(target instanceof HTMLElement)) return;
    actions[target.dataset.action ?? ""]?.(target.dataset.value ?? "");
  });
}

/** A text field, or another kind with `type`. @param {Record<string, Value>} attributes */
export function input(attributes) {
  return /** @type {HTMLInputElement} */ (h("input", { autocomplete: "off", ...attributes }));
}

/**
 * @param {[value: string, label: string][]} options
 * @param {string} chosen
 * @param {Record<string, Value>} [attributes]
 */
export function select(options, chosen, attributes) {
  const items = options.map(([value, label]) =>
    h("option", { value, selected: value === chosen }, label),
  );
  return /** @type {HTMLSelectElement} */ (h("select", attributes, items));
}

/**
 * Note where the focus is. The function returned moves it to the nearest control, if what had it
 * has since gone: a browser would send a keyboard's user back to the top of the page.
 */
export function holdFocus() {
  /** @type {Element[]} */
  const trail = [];
  for (let at = document.activeElement; at && at !== document.body; at = at.parentElement) {
    trail.push(at);
  }
  const isShown = (/** @type {Element} */ element) => element.checkVisibility();
  return () => {
    const now = document.activeElement;
    if (!trail.length || (now && now !== document.body && isShown(now))) return;
    for (const around of trail) {
      const nearest = [around, ...around.querySelectorAll(CONTROLS)].find(
        (element) => element.matches(CONTROLS) && isShown(element),
      );
      if (nearest instanceof HTMLElement) return nearest.focus({ preventScroll: true });
    }
  };
}

/**
 * A function that runs `draw` at the next frame, once however often it is called.
 * @param {() => void} draw
 */
export function perFrame(draw) {
  let due = false;
  return () => {
    if (due) return;
    due = true;
    requestAnimationFrame(() => {
      due = false;
      const restoreFocus = holdFocus();
      draw();
      restoreFocus();
    });
  };
}
