// Types that several modules share. Column and Table match page_data.go.

/** A cell is a number or null. In a text or date column, it is an index into the page's strings. */
// biome-ignore lint/suspicious/noExplicitAny: A cell's type depends on its column, which is known only at run time.
type Cell = any;
/** A table row by column name. An empty cell is "" or null, and an absent column is undefined. */
type Row = Record<string, Cell>;
/** A row of the songs table. */
type Song = Row;
/** A row of cluster_summary. title is its name without the album and terms, and members are its rows of clusters. */
type Cluster = Row & { title: string; members: Row[] };

type Column = { name: string; description: string; kind: string; pageOnly: boolean; cells: Cell[] };
type Series = { name: string; values: (number | null)[] };
type DeclaredChart = { title: string; isLine: boolean; isPercent: boolean; categories: string[]; series: Series[] };
type Table = {
  name: string;
  description: string;
  findings: string[];
  warnings: string[];
  totalRows: number;
  pageOnly: boolean;
  columns: Column[];
  charts: DeclaredChart[];
};

/** The selection, as stored in the URL fragment. "" selects the default. */
type PageState = Record<
  "section" | "song" | "card" | "experiment" | "color" | "path" | "query" | "ranking" | "components" | "cell",
  string
>;

/** Child nodes, nested to any depth. false, null, undefined and "" are omitted. */
type Content = Node | string | number | false | null | undefined | Content[];
/** Element attributes. A name that starts with "on" adds a listener, and style is an object. */
type Attributes = Record<string, Cell>;

/** A CSS class that sets the color, and an SVG path of radius 1. */
type Marker = { color: string; shape: string };
type LegendEntry = { marker: Marker; label: string };
type Point = { x: number; y: number };
type Box = Point & { width: number; height: number };
/** A song at a pixel position, with the radius of its marker. */
type SongPoint = Point & { song: Song; radius: number };

type Axis = {
  title: string;
  values: number[];
  isLog?: boolean;
  isInteger?: boolean;
  hasTicks?: boolean;
  format?: (value: number) => string;
};
/** Maps a value to a pixel coordinate. */
type Scale = ((value: number) => number) & { ticks: number[] };
type DrawChart = (width: number) => SVGSVGElement;
type BarRow = { label: string; values: (number | null)[] };
/** value is in [-1, 1], and sets the color and its opacity. */
type MatrixCell = { value: number; text: string };
type MapHighlight = {
  selected?: Song;
  neighbors?: (Song | undefined)[];
  path?: (Song | undefined)[];
  matches?: Song[];
};
type SongListOptions = { onSelect?: (song: Song) => void; getMarker?: (row: Row) => Marker };
