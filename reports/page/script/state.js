// The page's one selection state. It is stored in the URL fragment, so a view has a link and a history entry.

import { experiments, songsByKey } from "./data.js";

/** @type {PageState} */
const defaultState = {
  section: "",
  song: "",
  card: "",
  experiment: "",
  color: "",
  path: "",
  query: "",
  ranking: "",
  components: "",
  cell: "",
};
export const state = readState();

/** @type {{keys: (keyof PageState)[], render: () => void}[]} */
const subscribers = [];

/** @type {() => PageState} */
function readState() {
  const fragment = location.hash.slice(1);
  const parameters = new URLSearchParams(fragment.includes("=") ? fragment : { section: fragment });
  return {
    ...defaultState,
    ...Object.fromEntries([...parameters].filter(([key]) => Object.hasOwn(defaultState, key))),
  };
}

/** @type {(changes: Partial<PageState>) => string} */
function formatFragment(changes) {
  return `#${new URLSearchParams(Object.entries({ ...state, ...changes }).filter(([, value]) => value))}`;
}

/** @type {(next: PageState) => void} */
function applyState(next) {
  const affected = subscribers.filter(({ keys }) => keys.some((key) => state[key] !== next[key]));
  Object.assign(state, next);
  for (const { render } of affected) render();
}

/**
 * Changes the selection. It adds a history entry unless replace is set, as it is for each keystroke of a search.
 * @type {(changes: Partial<PageState>, options?: {replace?: boolean}) => void}
 */
export function updateState(changes, { replace = false } = {}) {
  const fragment = formatFragment(changes);
  if (fragment === formatFragment({})) return;
  if (replace) history.replaceState(null, "", fragment);
  else history.pushState(null, "", fragment);
  applyState({ ...state, ...changes });
}

/**
 * Calls render now, and again whenever one of keys changes.
 * @type {(keys: (keyof PageState)[], render: () => void) => void}
 */
export function subscribe(keys, render) {
  subscribers.push({ keys, render });
  render();
}

/**
 * Returns the state's value for key if it is one of values, and otherwise defaultValue.
 * @type {(key: keyof PageState, values: string[], defaultValue?: string) => string}
 */
export function getChoice(key, values, defaultValue = values[0]) {
  return values.includes(state[key]) ? state[key] : defaultValue;
}

/** @type {() => string} */
export function getSelectedExperiment() {
  return getChoice("experiment", experiments);
}

/** @type {() => Song | undefined} */
export function getSelectedSong() {
  return songsByKey.get(state.song);
}

/** @type {(song: Song) => void} */
export function openSongDialog(song) {
  updateState({ song: song.key, card: "open" });
}

// Back, Forward and an edit of the fragment all fire popstate.
addEventListener("popstate", () => applyState(readState()));
