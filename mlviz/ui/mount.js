/** Joins a player to Streamlit. It runs again on each rerun, and keeps the player that it made. */

const mounted = new WeakMap();

/** @param {string} url */
const loadScript = (url) => import(new URL(url, location.href).href);

/**
 * @param {HTMLElement} parent
 * @returns {"light"|"dark"}
 */
function themeAround(parent) {
  const [red, green, blue] = getComputedStyle(parent.closest(".stApp"))
    .backgroundColor.match(/\d+/g)
    .map(Number);
  return red + green + blue < 384 ? "dark" : "light";
}

/**
 * @param {Record<string, any>} mount
 * @param {number} step
 */
function writeAddress({ data, player }, step) {
  if (!data.query || !location.pathname.endsWith(data.path)) return;
  history.replaceState(history.state, "", `?${data.query}&digits=${player.digits}&step=${step}`);
}

/**
 * Ask Python for a link or a file. The answer comes with a later rerun.
 * @param {Record<string, any>} mount
 * @param {Record<string, any>} request
 * @returns {Promise<Record<string, any>>}
 */
function ask(mount, request) {
  return new Promise((resolve, reject) => {
    mount.asked = { token: Math.random(), resolve, reject };
    mount.setTriggerValue("event", {
      ...request,
      name: "ask",
      token: mount.asked.token,
      digits: mount.player.digits,
    });
  });
}

/** @param {Record<string, any>} mount */
function watchConnection(mount) {
  const connected = Boolean(document.querySelector('.stApp[data-test-connection-state="CONNECTED"]'));
  // A restarted server knows no widgets until it has run the page, and would miss the first change.
  // This makes Streamlit run it from the address as it is now, not as it was when the page was opened.
  if (connected && mount.cutOff) dispatchEvent(new PopStateEvent("popstate"));
  mount.cutOff = !connected;
  if (connected) return;
  // The player needs no server, so Streamlit's notice must not cover it. page.css says it more quietly.
  const notice = [...document.querySelectorAll("[role=dialog]")].find((dialog) =>
    /Connection error/.test(dialog.textContent),
  );
  notice?.querySelector('button[aria-label="Close"]')?.click();
}

/** @param {{parentElement: HTMLElement, data: Record<string, any>, setTriggerValue: Function}} component */
export default function ({ parentElement, data, setTriggerValue }) {
  if (!mounted.has(parentElement))
    mounted.set(parentElement, { digits: new URLSearchParams(location.search).get("digits") });
  const mount = Object.assign(mounted.get(parentElement), { data, setTriggerValue });
  if (data.reply && data.reply.token === mount.asked?.token) {
    if (data.reply.error) mount.asked.reject(new Error(data.reply.error));
    else mount.asked.resolve(data.reply);
  }
  mount.watch ??= setInterval(() => watchConnection(mount), 200);
  // The player's place is held before its scripts arrive, so that the page does not jump.
  parentElement.style.minHeight = "var(--mlviz-height)";
  mount.ready ??= Promise.all([
    loadScript(data.scripts.player),
    loadScript(data.scripts.vega),
    document.fonts.load('14px "Source Sans"'),
  ]);
  mount.ready.then(() => {
    if (mount.data !== data || !mounted.has(parentElement)) return;
    const player = (mount.player ??= new window.mlviz.Player(parentElement, {
      send: (event) => mount.setTriggerValue("event", event),
      ask: (request) => ask(mount, request),
      digits: Number(mount.digits),
      loadPlotly: () => loadScript(data.scripts.plotly),
      onRest: (step) => writeAddress(mount, step),
    }));
    player.settings = data.settings;
    player.setTheme(themeAround(parentElement));
    if (data.problem) {
      player.showProblem(data.problem);
      mount.payload = undefined;
    } else if (data.query !== mount.query || data.payload !== mount.payload || data.seek[0] !== mount.token) {
      player.load(data.payload, data.seek[0] === mount.token ? undefined : (data.seek[1] ?? "start"));
      Object.assign(mount, { query: data.query, payload: data.payload, token: data.seek[0] });
    }
    writeAddress(mount, player.clock.step);
  });
  return () => {
    clearInterval(mount.watch);
    mount.player?.dispose();
    mounted.delete(parentElement);
  };
}
