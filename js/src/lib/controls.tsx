/** Labelled inputs. Each keeps what the user is typing or dragging until the kernel has answered. */
import type { ComponentChildren } from "preact";
import { useEffect, useId, useRef, useState } from "preact/hooks";
import { help } from "./tooltip";

interface Labelled {
  label: string;
  is?: string;
  hideLabel?: boolean;
}

function Field({ label, is, hideLabel, children }: Labelled & { children(id: string): ComponentChildren }) {
  const id = `${useId()}-${useRef(Math.random().toString(36).slice(2)).current}`;
  return (
    <span class="tp-field" {...(is ? help(is) : {})}>
      <label for={id} class={hideLabel ? "tp-hidden" : is ? "tp-term" : ""}>
        {label}
      </label>
      {children(id)}
    </span>
  );
}

export function useDraft<T>(value: T): [T, (draft: T) => void] {
  const [draft, setDraft] = useState(value);
  useEffect(() => setDraft(value), [value]);
  return [draft, setDraft];
}

interface TextProps extends Labelled {
  value: string;
  size?: number;
  placeholder?: string;
  onCommit(value: string): void;
}

export function Text({ value, size, placeholder, onCommit, ...field }: TextProps) {
  const [draft, setDraft] = useDraft(value);
  return (
    <Field {...field}>
      {(id) => (
        <input
          id={id}
          type="text"
          value={draft}
          size={size}
          placeholder={placeholder}
          spellcheck={false}
          onInput={(event) => setDraft(event.currentTarget.value)}
          onChange={(event) => onCommit(event.currentTarget.value)}
        />
      )}
    </Field>
  );
}

interface MenuProps extends Labelled {
  value: string;
  options: Record<string, string>;
  onChange(value: string): void;
}

export function Menu({ value, options, onChange, ...field }: MenuProps) {
  return (
    <Field {...field}>
      {(id) => (
        <select id={id} value={value} onChange={(event) => onChange(event.currentTarget.value)}>
          {Object.entries({ [value]: value, ...options })
            .sort(([a], [b]) => Object.keys(options).indexOf(a) - Object.keys(options).indexOf(b))
            .map(([key, text]) => (
              <option key={key} value={key}>
                {text}
              </option>
            ))}
        </select>
      )}
    </Field>
  );
}

export function Check({
  label,
  is,
  hideLabel,
  on,
  onChange,
}: Labelled & { on: boolean; onChange(on: boolean): void }) {
  const [draft, setDraft] = useDraft(on);
  function change(checked: boolean) {
    setDraft(checked);
    onChange(checked);
  }
  return (
    <label class="tp-check" {...(is ? help(is) : {})}>
      <input type="checkbox" checked={draft} onChange={(event) => change(event.currentTarget.checked)} />
      <span class={hideLabel ? "tp-hidden" : is ? "tp-term" : ""}>{label}</span>
    </label>
  );
}

interface SliderProps<T> extends Labelled {
  steps: T[];
  value: T;
  show(value: T): string;
  onChange(value: T): void;
}

/** Slides over a list of values. A value set from Python that is not listed takes its place among them. */
export function Slider<T extends number | null>({ steps, value, show, onChange, ...field }: SliderProps<T>) {
  const [moving, setMoving] = useState<{ value: T; stops: T[] } | null>(null);
  const timer = useRef(0);
  const numbers = steps.filter((step) => step !== null);
  const way = (numbers[0] ?? 0) <= (numbers.at(-1) ?? 0) ? 1 : -1;
  const after = steps.findIndex((step) => step !== null && value !== null && (step - value) * way > 0);
  const own = steps.includes(value) ? steps : steps.toSpliced(after < 0 ? steps.length : after, 0, value);
  const { value: shown, stops } = moving ?? { value, stops: own };
  useEffect(() => () => clearTimeout(timer.current), []);

  function slide(place: number) {
    const next = stops[place] as T;
    setMoving({ value: next, stops });
    onChange(next);
    clearTimeout(timer.current);
    timer.current = setTimeout(() => setMoving(null), 700);
  }

  return (
    <span class="tp-slider">
      <Field {...field}>
        {(id) => (
          <input
            id={id}
            type="range"
            max={stops.length - 1}
            value={stops.indexOf(shown)}
            aria-valuetext={show(shown)}
            onInput={(event) => slide(event.currentTarget.valueAsNumber)}
          />
        )}
      </Field>
      <b aria-hidden="true">{show(shown)}</b>
    </span>
  );
}

/** Its content is only drawn, and so only asks the kernel for anything, while it is open. */
export function Fold({ title, children }: { title: string; children: ComponentChildren }) {
  const [open, setOpen] = useState(false);
  return (
    <details class="tp-fold" onToggle={(event) => setOpen(event.currentTarget.open)}>
      <summary>{title}</summary>
      {open && <div class="tp-stack">{children}</div>}
    </details>
  );
}

export function FilePicker({
  label,
  accept,
  onPick,
}: {
  label: string;
  accept: string;
  onPick(file: File): void;
}) {
  return (
    <label class="tp-button tp-picker">
      {label}
      <input
        type="file"
        class="tp-hidden"
        accept={accept}
        onChange={({ currentTarget: input }) => {
          if (input.files?.[0]) onPick(input.files[0]);
          input.value = "";
        }}
      />
    </label>
  );
}

/** A share from 0 to 1, as a thin bar. */
export function Bar({ share }: { share: number }) {
  return (
    <span class="tp-bar" aria-hidden="true">
      <i style={{ width: `${share * 100}%` }} />
    </span>
  );
}
