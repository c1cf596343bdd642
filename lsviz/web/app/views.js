// After each view, the page around the board is drawn and the work is kept.
// In a class, views also come with every answer, and for those once a second will do.

import { News } from "../board/news.js";

/** @import {Board} from "../board/board.js" */
/** @import {Socket} from "./socket.js" */

const NEWS_MS = 1000;
const QUIET_MS = 60_000; // The browser's record must show that a quiet class is still running.

/** @param {Board} board @param {Socket} socket @param {() => Promise<void>} follow */
export function followViews(board, socket, follow) {
  const news = new News(board, () => socket.send({ type: "commands", entries: [] }));
  let [isNews, version, followedAt, timer] = [false, -1, 0, 0];
  const now = () => {
    clearTimeout(timer);
    followedAt = performance.now();
    timer = typeof board.data?.classHeard === "number" ? setTimeout(now, QUIET_MS) : 0;
    follow();
  };
  socket.onnews = () => {
    isNews = true;
    news.heard();
  };
  board.addEventListener("view", () => {
    const wait = isNews && version === board.version ? followedAt + NEWS_MS - performance.now() : 0;
    [isNews, version] = [false, board.version];
    clearTimeout(timer);
    if (wait > 0) timer = setTimeout(now, wait);
    else now();
  });
}
