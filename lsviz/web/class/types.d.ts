// What passes between a class and a student's page: see classroom/room_seat.py and ui/server/class_line.py.

interface PocketState {
  secret: string;
  receipt: string; // Their answers, signed by the class.
  count: number;
  entries: Numbered[]; // Those after `heard`.
  heard: number;
  draft?: { table?: string; texts: string[] };
  tab: string;
  saved: number;
}

type ClassReply =
  | { type: "welcome"; version: number }
  | { type: "news"; moved: boolean }
  | { type: "receipt"; receipt: string; heard: number }
  | { type: "refusal"; words: string; final: boolean }
  | { type: "pong" };
