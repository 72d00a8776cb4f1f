/** Joins a player to Streamlit. It runs again on each rerun, and keeps the player that it made. */

const mounted = new WeakMap();

/** @param {string} url */
const loadScript = (url) => import(new URL(url, location.href).href);

/**
 * @param {HTMLElement} parent
 * @returns {"light"|"dark"}
 */
function themeAround(parent) {
  const [red, green, blue] = getComputedStyle(parent.closest(".stApp")).backgroundColor.match(/\d+/g).map(Number);
  return red + green + blue < 384 ? "dark" : "light";
}

/**
 * @param {Record<string, any>} mount
 * @param {number} step
 */
function writeAddress({ data, path }, step) {
  if (data.query && location.pathname.endsWith(path)) history.replaceState(history.state, "", `?${data.query}&step=${step}`);
}

/** @param {{parentElement: HTMLElement, data: Record<string, any>, setTriggerValue: Function}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement)) mounted.set(parentElement, { path: data.path });
  const mount = Object.assign(mounted.get(parentElement), { data, setTriggerValue });
  // The player's place is held before its scripts arrive, so that the page does not jump.
  parentElement.style.minHeight = "var(--mlviz-height)";
  Promise.all([loadScript(data.scripts.player), loadScript(data.scripts.vega)]).then(() => {
    if (mount.data !== data || !mounted.has(parentElement)) return;
    const player = (mount.player ??= new window.mlviz.Player(parentElement, {
      send: (event) => mount.setTriggerValue("event", event),
      loadPlotly: () => loadScript(data.scripts.plotly),
      onRest: (step) => writeAddress(mount, step),
    }));
    player.setTheme(themeAround(parentElement));
    if (data.problem) {
      player.showProblem(data.problem);
      mount.payload = undefined;
    } else if (data.payload !== mount.payload || data.seek[0] !== mount.token) {
      player.load(data.payload, data.seek[0] === mount.token ? undefined : (data.seek[1] ?? "start"));
      Object.assign(mount, { payload: data.payload, token: data.seek[0] });
    }
    writeAddress(mount, player.clock.step);
  });
  return () => {
    mount.player?.dispose();
    mounted.delete(parentElement);
  };
}
