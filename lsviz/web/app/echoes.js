// Keeps a late run from undoing the user's newer choice of a menu, a section or a tab.
//
// Each run sends back the state that it was asked with, and Streamlit takes any change in that for an order.

export class Echoes {
  /** @param {any} streamlit */
  constructor(streamlit) {
    /** What no run has yet shown, by widget id, with the last run that was asked without it. @type {Map<string, {value: any, after: number}>} */
    this.choices = new Map();
    /** The tab that each set of tabs was last told to show. @type {Map<string, number>} */
    this.fronts = new Map();
    /** @type {Set<string>} */
    this.menus = new Set();
    /** The menu that was opened again while it still held its old contents, which are about to go. */
    this.reopened = "";
    const draw = streamlit.handleDeltaMsg;
    streamlit.handleDeltaMsg = (/** @type {any} */ delta, /** @type {unknown[]} */ ...rest) => {
      if (delta.addBlock) this.correct(delta.addBlock);
      draw(delta, ...rest);
    };
  }

  /** @param {any} block */
  correct({ popover, expandable, tabContainer }) {
    const { id } = popover ?? expandable ?? tabContainer ?? {};
    const choice = this.choices.get(id);
    if (popover) this.menus.add(id);
    if (choice && popover) popover.open = choice.value;
    if (choice && expandable) expandable.expanded = choice.value;
    if (choice && tabContainer) tabContainer.defaultTabIndex = this.fronts.get(id);
    if (tabContainer) this.fronts.set(id, tabContainer.defaultTabIndex);
  }

  /** @param {string} id @param {any} value @param {number} after */
  chose(id, value, after) {
    if (this.menus.has(id)) this.hide(value && this.choices.has(id) ? id : "");
    this.choices.set(id, { value, after });
  }

  /** Forgets the choices that this run has heard of. @param {number} run */
  heard(run) {
    for (const [id, { after }] of this.choices) if (after < run) this.choices.delete(id);
    if (!this.choices.has(this.reopened)) this.hide("");
  }

  /** @param {string} menu */
  hide(menu) {
    if (menu !== this.reopened) document.body.toggleAttribute("data-menu-reopened", Boolean(menu));
    this.reopened = menu;
  }
}
