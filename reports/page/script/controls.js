// Controls that several sections use.

import { createButton, div, getElement, html, setChildren, span } from "./dom.js";
import { formatNumber } from "./format.js";
import { getChoice, subscribe, updateState } from "./state.js";

const pageSize = 200;

/**
 * Returns radio buttons that show and set state[key]. Each option is a value and its label.
 * A choice also stores its section, at which a link to the view opens.
 * @type {(legend: string, key: keyof PageState, options: string[][], defaultValue?: string) => HTMLElement}
 */
export function createRadioGroup(legend, key, options, defaultValue) {
  const values = options.map(([value]) => value);
  // Without autocomplete="off", Back restores the checked state independently of the fragment.
  const inputs = values.map((value) =>
    html("input", {
      type: "radio",
      name: key,
      value,
      autocomplete: "off",
      onchange: (/** @type {{target: Element}} */ { target }) =>
        updateState({ section: target.closest("section")?.id ?? "", [key]: value }),
    }),
  );
  subscribe([key], () => {
    for (const input of inputs) input.checked = input.value === getChoice(key, values, defaultValue);
  });
  return html(
    "fieldset",
    { class: "radio-group" },
    html("legend", {}, legend),
    options.map(([, label], index) => html("label", {}, inputs[index], span("", label))),
  );
}

/**
 * Fills list with the first initialCount items, and returns it with a button that appends more.
 * @type {<T>(list: HTMLElement, items: T[], initialCount: number, renderItem: (item: T) => Node) => HTMLElement[]}
 */
export function paginateList(list, items, initialCount, renderItem) {
  /** @type {(count: number) => void} */
  function appendItems(count) {
    list.append(...items.slice(list.children.length, list.children.length + count).map(renderItem));
    const remaining = items.length - list.children.length;
    moreButton.hidden = remaining === 0;
    moreButton.textContent =
      remaining > pageSize ? `Show ${pageSize} more of ${formatNumber(remaining)}` : `Show ${remaining} more`;
  }
  const moreButton = createButton(
    "",
    () => {
      const firstNewIndex = list.children.length;
      appendItems(pageSize);
      list.children[firstNewIndex].querySelector("button")?.focus({ preventScroll: true });
    },
    { class: "more" },
  );
  appendItems(items.length === initialCount + 1 ? items.length : initialCount);
  return [list, moreButton];
}

/** @type {(event: MouseEvent, title: string, ...lines: string[]) => void} */
export function showTooltip(event, title, ...lines) {
  const tooltip = setChildren(
    getElement("tooltip"),
    html("b", {}, title),
    lines.map((line) => line && div("", line)),
  );
  tooltip.togglePopover(true); // A popover is in the top layer, above an open dialog.
  const maxLeft = document.documentElement.clientWidth - tooltip.offsetWidth - 8;
  tooltip.style.left = `${Math.max(8, Math.min(event.clientX + 14, maxLeft))}px`;
  tooltip.style.top = `${Math.max(8, event.clientY - tooltip.offsetHeight - 12)}px`;
}

/** @type {() => void} */
export function hideTooltip() {
  getElement("tooltip").togglePopover(false);
}

/** @type {(title: string, ...lines: string[]) => Attributes} */
export function createTooltipAttributes(title, ...lines) {
  return {
    onpointermove: (/** @type {MouseEvent} */ event) => showTooltip(event, title, ...lines),
    onpointerleave: hideTooltip,
  };
}

/**
 * Returns a horizontal bar that is filled to fraction of its width.
 * @type {(fraction: number | null, color?: string) => HTMLElement}
 */
export function createMeter(fraction, color = "") {
  return html("span", { class: `meter ${color}`, style: { "--fraction": Math.max(0, Math.min(1, fraction || 0)) } });
}

/** @type {(labels: string[]) => Content} */
export function createTags(labels) {
  return (
    labels.length > 0 &&
    html(
      "ul",
      { class: "tags" },
      labels.map((label) => html("li", {}, label)),
    )
  );
}

addEventListener("scroll", hideTooltip, { passive: true });
