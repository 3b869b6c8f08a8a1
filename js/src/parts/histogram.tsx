import { useRef, useState } from "preact/hooks";

/** Bars from 0 to 1 in a box of 100 by 100, as one path so that hundreds of them stay light. */
function outline(bars: number[], least: number): string {
  const [width, top] = [100 / Math.max(bars.length, least), Math.max(...bars, 1e-9)];
  return bars
    .map((bar, at) =>
      bar ? `M${at * width} 100v${-Math.max((100 * bar) / top, 4)}h${width * 0.82}V100z` : "",
    )
    .join("");
}

export function Spark({ bars }: { bars: number[] }) {
  return (
    <svg class="tp-spark" viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
      <path d={outline(bars, 8)} />
    </svg>
  );
}

export interface Spread {
  bars: number[];
  low: number;
  high: number;
  whole: boolean;
  cuts: number[];
  texts: string[];
}

/** Click to add a cut, drag one to move it, and drag it off the side to remove it. */
export function CutEditor({
  spread,
  isDate,
  onChange,
}: {
  spread: Spread;
  isDate: boolean;
  onChange(cuts: string[]): void;
}) {
  const { bars, low, cuts, texts, whole } = spread;
  const span = whole ? Math.ceil((spread.high - low + 1) / bars.length) * bars.length : spread.high - low;
  const [drag, setDrag] = useState<{ place: number; value: number } | null>(null);
  const box = useRef<HTMLDivElement>(null);
  const write = (value: number) =>
    isDate ? new Date(value * 864e5).toISOString().slice(0, 10) : String(value);

  function valueAt(event: PointerEvent): number {
    const { left, width } = box.current?.getBoundingClientRect() ?? { left: 0, width: 1 };
    const digits = whole || isDate ? 0 : Math.min(Math.max(2 - Math.floor(Math.log10(span)), 0), 20);
    return Number((low + ((event.clientX - left) / width) * span).toFixed(digits));
  }

  function grab(event: PointerEvent) {
    const value = valueAt(event);
    const near = cuts.findIndex((cut) => Math.abs(cut - value) < span * 0.025);
    box.current?.setPointerCapture(event.pointerId);
    setDrag({ place: near < 0 ? cuts.length : near, value });
  }

  function drop() {
    if (!drag) return;
    const inside = drag.value > low && drag.value <= spread.high;
    onChange(texts.toSpliced(drag.place, 1, ...(inside ? [write(drag.value)] : [])));
    setDrag(null);
  }

  return (
    <div
      class="tp-cuts"
      data-test="cuts"
      ref={box}
      onPointerDown={grab}
      onPointerMove={(event) => drag && setDrag({ ...drag, value: valueAt(event) })}
      onPointerUp={drop}
    >
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" aria-hidden="true">
        <path d={outline(bars, 1)} />
      </svg>
      {(drag ? cuts.toSpliced(drag.place, 1, drag.value) : cuts).map((cut, at) => (
        <span key={at} style={{ left: `${Math.min(Math.max((100 * (cut - low)) / span, 0), 100)}%` }}>
          {write(cut)}
        </span>
      ))}
    </div>
  );
}
