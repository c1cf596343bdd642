// What passes between a notebook's page and notebook/widget.py, and the little of anywidget that is used.

interface WidgetModel {
  get(name: string): unknown;
  set(name: string, value: unknown): void;
  save_changes(): void;
  send(content: object): void;
  on(event: string, handler: Function): void;
  off(event: string, handler: Function): void;
}

interface KernelReply {
  screen: string;
  number: number; // The request's.
  version: number;
  fits: number; // How often the fit has changed.
  buffers: DataView<ArrayBuffer>[];
  texts?: string[];
  refusal?: string;
}

interface Bundle { play: typeof import("./screen.js").play; styles: string }
