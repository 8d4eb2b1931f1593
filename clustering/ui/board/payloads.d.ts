// What Python sends to the board, once static/arrays.js has unpacked its arrays.
// Only the type checker reads this file. It is outside static/, so it is never served.

/** Two or three coordinates, in the board's units or on screen. */
export type Place = number[];
export type Box = { low: Place; high: Place };

export type ToolName =
  "look" | "delete" | "box" | "lasso" | "add" | "move" | "brush" | "stamp" | "erase" | "select";
export type MarkName = "center" | "name" | "ghost" | "seed" | "gone" | "chosen" | "big" | "flash";

/** The value at a coordinate is `offset + scale * coordinate`. */
export type Axis = { name: string; offset: number; scale: number };

/** Colours as #rrggbb. Those of `clusters` are separated by spaces. */
export type PaletteSpec = { clusters: string; neutral: string; heat: string[] };

/** A board's points, and how to show them. */
export interface Base {
  kind: "board";
  name: string;
  workspace: string;
  session: string;
  /** It rises with each run of the session. */
  frame: number;
  /** The number of the last event that Python has acted on. */
  ack: number;
  /** The data set's digest. */
  data: string;
  dim: 2 | 3;
  points: Float32Array;
  added: Float32Array;
  /** Null if all rows are live. */
  live: Uint8Array | null;
  /** Null if each row's id is its number. */
  ids: Int32Array | null;
  /** What the camera shows at first, if not the points. */
  box?: Box;
  /** How many rows are live. */
  rows: number;
  addedIds: Int32Array;
  axes: Axis[];
  cells: boolean;
  palette: PaletteSpec;
  panels: number;
  tools: ToolName[];
  toolbar: boolean;
  key: [mark: MarkName | "", meaning: string][];
  aside: boolean;
}

/** What one panel shows. */
export interface State {
  title?: string;
  about?: string;
  accent?: string;
  note?: string;
  message?: string;
  tint?: "cluster" | "heat";
  centers?: Place[];
  /** Each center's colour, by number. */
  slots?: number[];
  /** Each row's slot, or 255 for none. */
  labels?: Uint8Array | null;
  /** Each row's cluster, if there are more clusters than slots. */
  clusterOf?: Int32Array;
  /** Whether each row has the colour of its nearest center. */
  voronoi?: boolean;
  sizes?: Uint8Array | null;
  live?: Uint8Array;
  seeds?: Place[];
  gone?: Place[];
  chosen?: Place[];
  ghosts?: { at: Place; slot: number }[];
  names?: [at: Place, name: string][];
}

/** A shade for each row, and the legend. */
export interface Heat {
  shade: Uint8Array;
  name: string;
  low: string;
  high: string;
}

export interface Series {
  x: Float32Array;
  y: Float32Array;
  name: string;
  colour: string;
  style?: "steps" | "stems";
  dash?: "solid" | "dashed" | "dotted";
  faint?: boolean;
}

export interface ChartSpec {
  title: string;
  about?: string;
  log?: boolean;
  /** What runs across, and its value at each slide; by default the slide's number. */
  across?: { title: string; values?: number[] };
  series: Series[];
}

export type Slide = { caption: string; panels: State[] };

/** One algorithm's changes over a stream. The `…Starts` say where each change's entries begin. */
export interface TrackSpec {
  title: string;
  about: string;
  accent: string;
  /** How many rows it took before it stopped. */
  arrivals: number;
  /** The arrivals that changed anything, and how many centers were opened by then. */
  changes: Int32Array;
  opened: Int32Array;
  /** Those of the changes that are drawn, to which all below belongs. */
  times: Int32Array;
  /** What `opened` counts, such as "center". */
  opens: string;
  voronoi: boolean;
  causes: Float32Array;
  centers: Float32Array;
  slots: Uint8Array;
  centerStarts: Int32Array;
  onArrival: Uint8Array;
  switchRows: Int32Array;
  switchLabels: Uint8Array;
  switchStarts: Int32Array;
}

/** `watched` holds the places in the stream of the rows that are drawn. */
export type StreamSpec = { arrivals: number; watched: Int32Array; tracks: TrackSpec[] };

export type Film = { id: string; start?: number; charts: ChartSpec[] } & (
  | { slides: Slide[] }
  | StreamSpec
);

/** A result for the base of the same frame. `order` counts a frame's feeds. */
export interface Feed {
  kind: "feed";
  name: string;
  session: string;
  frame: number;
  order: number;
  heat?: Heat;
  film?: Film;
  panel?: number;
  state?: State;
}

export interface Action {
  id: string;
  type: string;
  label: string;
  hint: string;
  enabled: boolean;
  primary: boolean;
  repeat: number;
}

export type ButtonRow = { kind: "buttons"; name: string; workspace: string; actions: Action[] };

/** A scene that the browser shall keep. Its stamp changes whenever the scene does. */
export type Offer = { id: string; stamp: string; name: string; work: boolean };

export interface Mail {
  kind: "mailbox";
  session: string;
  ack: number;
  address: Record<string, string> | null;
  /** Whether the server shows nothing until it has an answer. */
  waiting: boolean;
  /** What the command line asks to open, if anything. */
  opening: string;
  /** The last is the one that is open. */
  scenes: Offer[];
}

/** A scene as the server hands it over. Only the server reads `document` and the parts. */
export interface Handed {
  document: string;
  parts: string[];
  /** The number of the last event that it includes. */
  ack: number;
  name: string;
  details: string;
  /** Whether it holds the user's own data or edits. */
  work: boolean;
  /** A small picture, on a square of 100 by 100. */
  dots: Place[];
}

export type Payload = Base | Feed | ButtonRow;

/** An array before it is unpacked: its bytes, or the token to fetch them by. */
export type ArrayReference = { $array: "uint8" | "int32" | "float32" } & (
  | { base64: string }
  | { token: string }
);

/** What Streamlit hands to the component. Its `data` is still packed. */
export interface Component {
  data: Mail | { kind: Payload["kind"] | "recent"; session: string };
  parentElement: HTMLElement | ShadowRoot;
  setStateValue(name: string, value: unknown): void;
}
