/** Simpler layouts of the same panels, for when there is less room than the scene was laid out for. */

const PANEL_NAMES = {
  Working: "Working",
  Grid: "Table",
  Matrix: "Matrix",
  Code: "Algorithm",
  Text: "Notes",
  View: "Chart",
  Plotly: "3-D",
};

/**
 * @param {Record<string, any>} node
 * @returns {Record<string, any>[]} its panels and tab groups, in reading order
 */
const blocksOf = (node) => (node.children ? node.children.flatMap(blocksOf) : [node]);

/**
 * The main picture, with every other panel behind one row of tabs.
 * @param {Record<string, any>} layout
 * @param {"Row"|"Column"} kind
 * @returns {Record<string, any>}
 */
export function focused(layout, kind) {
  if (layout.follows) {
    const tabs = Object.entries(layout.tabs).map(([name, node]) => [name, focused(node, kind)]);
    return { ...layout, tabs: Object.fromEntries(tabs) };
  }
  const [main, ...others] = blocksOf(layout);
  const named = others.flatMap((node) =>
    node.tabs ? Object.entries(node.tabs) : [[PANEL_NAMES[node.kind], node]],
  );
  named.sort(([, first], [, second]) => (second.kind === "Working") - (first.kind === "Working"));
  const tabs = {};
  for (const [name, node] of named) {
    let unique = name;
    for (let count = 2; unique in tabs; count++) unique = `${name} ${count}`;
    tabs[unique] = node;
  }
  return named.length
    ? { kind, children: [main, { kind: "Tabs", tabs }], sizes: kind === "Row" ? [1.1, 1] : [1.7, 1] }
    : main;
}
