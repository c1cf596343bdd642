// What passes between Python and the scripts (see session/wire.py and ui/components.py),
// and the little of Plotly that the scripts touch.

type Numbers = (number | null)[];
type Command = { type: string } & Record<string, unknown>;
type Sizes = Record<string, number[]>;
type Spot = { x: number; y: number };

interface Mark {
  role: string;
  shape: "line" | "area" | "sticks" | "whiskers" | "squares" | "dots";
  x: Numbers;
  y: Numbers;
  x2?: Numbers;
  y2?: Numbers;
  colour?: string;
  width?: number;
  text?: string;
  handle?: string;
}

interface Label { role: string; text: string; x: number; y: number; size: number }
interface Style { colour: string; width: number; dash: string; opacity: number; fill: number; front: boolean }
interface AxisInfo { key: string; name: string; zoom: string; column: string | null; named: boolean }
interface Places { rows: number[]; x: number[]; y: number[] }
interface Lift { floors: number[]; rise: number; pace: number; range: number[]; log: boolean } // See `wire._in_space`.
interface PanelInfo { x: AxisInfo; y: AxisInfo; points: Places | null; adjusted: string; lift?: Lift }
interface Angle { around: number; above: number }
interface Scene { angle: Angle; viewport: object; captions: (Label & { turn: number })[] }
interface PlotInfo { name: string; figure: string; panels: PanelInfo[]; size?: number[]; rows?: number } // See `wire.plot`.
interface Still { data: object[]; settings: { width: number; legend: object[]; layout: { scene?: { camera: object } } }[] }
interface Look { config: object; light: object; dark: object; scale: number }

interface Message { number: number; text: string; stands: boolean }

interface Frame {
  marks: Record<string, Mark[][]>;
  labels: Record<string, Label[]>;
  places: Record<string, (Places | null)[]>;
  scenes: Record<string, Scene>;
  regions: Record<string, string>;
  spaces?: Record<string, object[]>;
  cells?: [row: number, column: string, text: string][];
  readout?: string[];
  /** The marks take the place only of those with these roles. */
  replacing?: string[];
}

interface Aim { table: string; columns: string[]; apart: boolean }
interface Numbered { number: number; command: Command; aim?: Aim; box?: string }
interface PreviewRequest { action?: Command; turn?: Command; hover?: number; spaces?: boolean; text?: boolean; sizes?: Sizes }

interface BoardData {
  type: "view";
  version: number;
  aim: Aim;
  look: Look;
  styles: Record<string, Style>;
  plots: PlotInfo[];
  frame: Frame;
  blank: boolean;
  locked: boolean;
  peaks: { column: string } | null; // Where peaks can be placed: `Seen`, which their commands send back.
  leftOut: number[];
  zoomed: boolean;
  presenting: boolean;
  classHeard?: number | null; // In a class, how many of its students' commands the view reflects.
  message: Message;
}

type Outgoing = { type: "hello"; sizes: Sizes } | { type: "commands"; entries: Numbered[] } | ({ type: "preview"; number: number } & PreviewRequest);
type Reply =
  | BoardData
  | { type: "failure"; version: number; message: Message }
  | { type: "notes"; version: number; html: string }
  | { type: "frame"; number: number; frame: Frame | null }
  | { type: "drawing"; number: number; version: number; plots: PlotInfo[]; frame: Frame }
  | { type: "progress"; words: string; share: number };

/** It delivers every command, in order, and may drop previews. */
interface Transport {
  count?: number; // Of the commands that an earlier board has sent to this session.
  holdsBack?: number; // Milliseconds by which a reply may be later than the quickest.
  send(message: Outgoing): void;
  onmessage(reply: Reply): void;
}

/** One way in which the player's host can save the work. Any words that it gives are shown, and so is a failure's message. */
interface Save { label: string; run(): Promise<unknown> }

/** What a Streamlit widget's key says. */
interface Sender {
  command: Command;
  values?: Record<string, unknown>; // What each option stands for.
  reads?: Record<string, string>; // Fields to fill from other widgets, by their keys.
  only?: string; // The one option that sends it.
  many?: boolean; // Send what was added and removed.
  box?: boolean; // Refused text stays, with the reason under it.
  again?: boolean; // The second click of a double one counts.
  rerun?: boolean; // Python hears of the click too.
}

interface AppData { token: string; resume: boolean }
interface KeptEntry { id: string; number: number; title: string; spare: string; parent: string; name: string; text: string | null }
interface Kept { number: number; cleared: boolean; shown: string; place: { learning: boolean }; entries: KeptEntry[]; class?: KeptClass }
interface KeptClass { id: string; stamp: string; text: string | null; running: boolean }
interface JournalState {
  tab: string;
  token: string;
  count: number;
  entries: Numbered[]; // Those after `number`, at which the entry `shown` and the `place` were kept.
  number: number;
  shown: string;
  place?: object;
  tooLarge: string[];
  taught?: string; // The class that this tab runs, or ran.
  lost?: boolean; // The open work is too large, and `shown` is what was open before it.
}

interface ChoiceData { label: string; chosen: string; commands: Record<string, Command>; version: number }
interface Playing { one: string; all: string; pause: number; stride: number; last: number } // As in controls/parts.py.
interface Setting { command: Command; label: string; low: number; high: number; step: number; value: number; playing: Playing | null; stops: string[] | null }
interface SliderData { aim: Aim; version: number; sliders: Setting[]; readout: string[] | null }

interface TableColumn { name: string; title: string; editable: boolean }
interface TableRow { row: number; cells: string[]; results: string[]; used: boolean }
interface TableData {
  aim: Aim;
  version: number;
  columns: TableColumn[];
  rows: TableRow[];
  count: number;
  edited: [row: number, column: string][];
  next: number | null;
}

interface PickerData {
  version: number;
  command: Command;
  columns: { letter: string; name: string; kind: string; afterGap: boolean }[];
  lines: { number: number; cells: string[]; part: string; hidden: string }[];
  used: boolean[];
  kinds: string[];
  hints: { rest: string; begun: string };
}

interface PlateData {
  key: string;
  aim: Aim;
  letters: string[];
  wells: { name: string; reading: string; label: string; kind: string; out: boolean; shade: number; title: string }[][];
}

interface Component {
  parentElement: HTMLElement;
  setStateValue(name: string, value: unknown): void;
}

interface PlotlyAxis {
  _offset: number;
  _length: number;
  tickmode: string;
  range: (number | string)[];
  r2l(value: number | string): number;
  c2l(value: number): number;
  l2c(value: number): number;
}

interface PlotlyScene { glplot?: object; getCamera(): object; setViewport(viewport: object): void }

interface PlotlyDiv extends HTMLDivElement {
  _fullLayout?: Record<string, PlotlyAxis> & { scene?: { _scene?: PlotlyScene } };
  data: { uid?: string }[];
  layout: Record<string, unknown>;
  on(event: string, handler: (details: object) => void): void;
}

type Box = [left: number, top: number, width: number, height: number];

interface Picture {
  figure: { data: object[]; layout: Record<string, any> };
  centimetres: [number, number];
  dots: [number, number];
  dots_in_a_metre: number;
  about: string;
  remarks: string[];
  is_slow: boolean; // To draw.
  box: [Box, Box] | null; // The box of results, and the room in which it can move.
  points: [row: number, x: number, y: number, labelled: boolean][];
}

type Drawn = Picture & { svg: Blob };

declare const Plotly: {
  react(div: HTMLElement, figure: { data: object[]; layout: object; config?: object }): Promise<PlotlyDiv>;
  relayout(div: HTMLElement, update: object): Promise<PlotlyDiv>;
  restyle(div: HTMLElement, update: object, traces: number[]): Promise<PlotlyDiv>;
  purge(div: HTMLElement): void;
  toImage(figure: object, options: object): Promise<string>;
  Plots: { resize(div: HTMLElement): Promise<void> };
  Fx: { unhover(div: HTMLElement): void };
};
