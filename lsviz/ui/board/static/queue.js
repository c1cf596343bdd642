// Commands on their way to Python. Streamlit drops values that come faster than its reruns, so every
// command is numbered and all are sent again until Python acknowledges them.

import { onConnection } from "./connection.js";

/** @type {{number: number, command: Command}[]} */
let waiting = [];
let count = 0;
let connection = 0;
let token = "";
/** @type {Component | null} */
let carrier = null;

function send() {
  if (waiting.length) carrier?.parentElement.querySelector(".lsviz-board")?.setAttribute("aria-busy", "true");
  carrier?.setStateValue("queue", { token, commands: waiting, connection });
}

// Streamlit does not rerun after it reconnects, though the server may have restarted or let the session go.
onConnection(() => {
  connection += 1;
  send();
});

/** @param {Command} command */
export function commit(command) {
  waiting = [...waiting, { number: ++count, command }];
  send();
}

/**
 * Start with a new session on the server, which must first be given the work.
 * @param {string} newToken @param {Command | null} opening
 */
export function restart(newToken, opening) {
  const unsent = waiting.map(({ command }) => command);
  token = newToken;
  waiting = [...(opening ? [opening] : []), ...unsent].map((command) => ({ number: ++count, command }));
  if (waiting.length) send();
}

/** @param {Component} component */
export function travelBy(component) {
  carrier = component;
}

/** @param {number} number */
export function acknowledge(number) {
  const done = waiting.filter((entry) => entry.number <= number);
  waiting = waiting.slice(done.length);
  // An opened document is large, and would otherwise travel with every later rerun.
  if (done.some(({ command }) => command.type === "open" && String(command.text).length > 50_000)) send();
}

/** Whether data that reflect this command reflect everything that the user has done. @param {number} number */
export const isCurrent = (number) => number >= count;

export const pending = () => waiting;
