// What passes between the live page, its worker and Python: see live/top.py and live/host.py.

interface Opening { view: PlayerData; starter: boolean; homework: boolean; digest: string; secret: string }
interface KeptWork { text: string; changed: boolean; title: string; piece: string }
interface KeptRecord extends KeptWork { id: string; time: number }

type ToWorker =
  | { parts: Record<string, string> }
  | { work: string; kept: string; isReload: boolean }
  | { save: string }
  | { text: string; bell: string };
interface FromWorker { reply?: string; kept?: KeptWork; saved?: string; fault?: string }
