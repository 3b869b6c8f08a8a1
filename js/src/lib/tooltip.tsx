/** One-sentence explanations, on hover or focus. */
import type { ComponentChildren } from "preact";

/** A popover lies in the top layer, so no scrolling box or notebook cell can clip it. */
export function showHelpIn(root: HTMLElement, signal: AbortSignal) {
  const tip = Object.assign(document.createElement("div"), { className: "tp-tip", popover: "manual" });
  tip.setAttribute("role", "tooltip");
  const hide = () => tip.remove();

  function show(event: Event) {
    const term = (event.target as Element).closest<HTMLElement>("[data-help]");
    if (!term || term.closest(".tp") !== root) return hide();
    tip.textContent = term.dataset.help ?? "";
    document.body.append(tip);
    tip.showPopover();
    const box = term.getBoundingClientRect();
    const below = box.bottom + 6 + tip.offsetHeight < innerHeight;
    tip.style.left = `${Math.max(8, Math.min(box.left, innerWidth - tip.offsetWidth - 8))}px`;
    tip.style.top = `${below ? box.bottom + 6 : box.top - 6 - tip.offsetHeight}px`;
  }

  for (const type of ["pointerover", "focusin"]) root.addEventListener(type, show, { signal });
  for (const type of ["pointerleave", "focusout", "click", "wheel"])
    root.addEventListener(type, hide, { signal, passive: true });
  root.addEventListener("keydown", (event) => event.key === "Escape" && hide(), { signal });
  signal.addEventListener("abort", hide);
}

export const help = (text: string) => ({ "data-help": text, "aria-description": text });

export function Term({ is, children }: { is: string; children: ComponentChildren }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: focus shows the explanation to keyboard users
    <span class="tp-term" tabIndex={0} {...help(is)}>
      {children}
    </span>
  );
}
