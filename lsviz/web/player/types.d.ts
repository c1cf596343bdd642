// What Python says of the player's controls: see controls/parts.py and player/panels.py.

interface Card { title: string; picture: string; command: Command; detail: string; leading: boolean }
interface Sends { label: string; command: Command }
interface Parts {
  switch: Sends & { on: boolean; values: unknown[]; look: string; disabled: boolean };
  choice: Sends & { chosen: unknown; options: [words: string, value: unknown][]; look: string };
  several: Sends & { chosen: string[]; options: string[] };
  kinds: Omit<ChoiceData, "version">;
  box: Sends & { text: string; placeholder: string; look: string; send: string };
  button: Sends & { disabled: boolean; again: boolean; look: string };
  form: Sends & { fields: { label: string; text: string; longest: number; lines: number }[]; disabled: boolean };
  sliders: { name: string; sliders: Setting[]; readout: string[] | null };
  cards: { cards: Card[] };
  gallery: { label: string; cards: Card[] };
  text: { html: string };
  group: { parts: Part[]; across: boolean };
}
type Part = { [Type in keyof Parts]: Parts[Type] & { type: Type } }[keyof Parts];

interface PlayerData extends BoardData {
  table: TableData;
  refusals: Record<string, string>;
  around: {
    title: string;
    actions: Part[];
    scene: Part[];
    levers: Part[];
    panels: Record<string, Part[]>;
    lesson: number | null;
    mayReveal: boolean;
  };
}
