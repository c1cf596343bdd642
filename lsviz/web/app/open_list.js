// Holds an open list still while the page is drawn again, so that a late reply cannot put another entry under the hand.

const OPEN = '[role="combobox"][aria-expanded="true"]';
const LIST = '[data-testid="stMultiSelectDropdown"], [data-testid="stSelectboxVirtualDropdown"]';

/**
 * Climbs React's tree from an element.
 * @param {any} from @param {(fiber: any) => any} pick @returns {any} The first thing picked.
 */
export function above(from, pick) {
  let fiber = from[Object.keys(from).find((name) => name.startsWith("__reactFiber")) ?? ""];
  while (fiber && !pick(fiber)) fiber = fiber.return;
  return fiber && pick(fiber);
}

/** @param {any} streamlit @param {() => void} redraw */
export function holdOpenLists(streamlit, redraw) {
  /** The entries that each list was last given, by its widget's id. @type {Map<string, string[]>} */
  const given = new Map();
  /** @type {Animation | undefined} */
  let pin;
  const unpin = () => (pin = void pin?.cancel());
  const closing = new MutationObserver(() => (closing.disconnect(), redraw()));
  for (const type of ["click", "input"]) addEventListener(type, unpin, true); // Either may resize the list or its box.

  const draw = streamlit.handleDeltaMsg;
  streamlit.handleDeltaMsg = (/** @type {any} */ delta, /** @type {unknown} */ place, /** @type {string} */ hash) => {
    const [box, list] = [OPEN, LIST].map((part) => /** @type {HTMLElement | null} */ (document.querySelector(part)));
    if (!box) unpin();
    else pin ??= list?.animate({ transform: [list.style.transform, list.style.transform] }, { fill: "both" });
    const widget = delta.newElement?.selectbox ?? delta.newElement?.multiselect;
    if (!widget) return draw(delta, place, hash);
    const open = box && above(box, ({ memoizedProps }) => memoizedProps?.element?.id);
    const shown = open === widget.id ? (given.get(open) ?? widget.options) : widget.options;
    const held = [...new Set([...shown, ...widget.options])]; // New entries go last.
    const differs = JSON.stringify(held) !== JSON.stringify(widget.options);
    given.set(widget.id, (widget.options = held));
    if (box && differs) closing.observe(box, { attributeFilter: ["aria-expanded"] });
    draw(delta, place, differs ? undefined : hash); // An element is not read again while its hash stays.
  };
}
