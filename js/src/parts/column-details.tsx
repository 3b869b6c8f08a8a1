/** The settings of one column, under its row in the tagger. */
import { Check, Menu, Text } from "../lib/controls";
import { whole } from "../lib/format";
import { useKernel } from "../lib/mount";
import { CutEditor, type Spread } from "./histogram";

interface Label {
  label: string;
  rows: number;
  group: string;
}

export interface Details {
  name: string;
  kind: string;
  markers: string[];
  dayfirst: boolean | null;
  required: boolean;
  weight: number;
  ordered: boolean;
  edited?: boolean;
  labels: Label[] | null;
  histogram: Spread | null;
  classes: { label: string; rows: number }[] | null;
}

const items = (text: string) =>
  text
    .split(/[,;]/)
    .map((item) => item.trim())
    .filter(Boolean);

function Labels({ name, labels, groups }: { name: string; labels: Label[]; groups: boolean }) {
  const { act } = useKernel();
  const order = labels.map(({ label }) => label);
  const raise = (at: number) =>
    act("reread", {
      order: { [name]: order.toSpliced(at - 1, 2, ...order.slice(at - 1, at + 1).reverse()) },
    });

  function regroup(changed: string, to: string) {
    const bins = new Map<string, string[]>();
    for (const { label, group: old } of labels) {
      const group = label === changed ? to.trim() : old;
      if (group) bins.set(group, [...(bins.get(group) ?? []), label]);
    }
    act("set_bins", { name, bins: Object.fromEntries(bins) });
  }

  return (
    <ol class="tp-labels">
      {labels.map(({ label, rows, group }, at) => (
        <li key={label}>
          <button
            type="button"
            class="tp-quiet"
            disabled={at === 0}
            aria-label={`Move ${label} up`}
            onClick={() => raise(at)}
          >
            ↑
          </button>
          <span class="tp-clip">{label}</span>
          <small>{whole(rows)}</small>
          {groups && (
            <Text
              label={`Group of ${label}`}
              hideLabel
              size={10}
              placeholder="group"
              value={group}
              onCommit={(to) => regroup(label, to)}
            />
          )}
        </li>
      ))}
    </ol>
  );
}

export function ColumnDetails({ details, role }: { details: Details; role: string }) {
  const { act } = useKernel();
  const { name, kind, labels, histogram, classes } = details;
  const isPredicted = role === "target" || role === "sensitive";
  const setCuts = (bins: string[]) => act("set_bins", { name, bins });
  return (
    <div class="tp-details tp-stack" data-test="details">
      <div class="tp-row">
        <Menu
          label="Type"
          is="Cells that do not fit the type become missing."
          value={kind}
          options={{ number: "number", date: "date", category: "category" }}
          onChange={(kind) => act("set_type", { name, kind })}
        />
        {details.dayfirst !== null && (
          <Menu
            label="Dates"
            value={details.dayfirst ? "day" : "month"}
            options={{ day: "day first", month: "month first" }}
            onChange={(first) => act("reread", { dayfirst: { [name]: first === "day" } })}
          />
        )}
        <Text
          label="Missing markers"
          is="The texts that mean a cell is missing, with commas between them."
          size={12}
          placeholder="such as ?, 999"
          value={details.markers.join(", ")}
          onCommit={(text) => act("reread", { missing: { [name]: items(text) } })}
        />
        {role === "quasi" && (
          <Text
            label="Risk weight"
            is="How many columns this one counts for when subsets are sized. Raise it if it is easy to look up."
            size={3}
            value={String(details.weight)}
            onCommit={(text) => act("set_weight", { name, weight: Number(text) })}
          />
        )}
        {(role === "quasi" || role === "other") && (
          <Check
            label="Required"
            is="The recipient must have this column, so every subset keeps it."
            on={details.required}
            onChange={(required) => act("require", { name, required })}
          />
        )}
      </div>
      {labels && role !== "identifier" && (
        <>
          <p class="tp-muted">
            {details.ordered
              ? "Ordered from low to high."
              : "Not ordered. Move a value to give them an order."}{" "}
            {isPredicted && "Give values the same group to predict them as one class."}{" "}
            {details.ordered && (
              <button type="button" class="tp-link" onClick={() => act("set_type", { name, kind })}>
                Reset the order
              </button>
            )}
          </p>
          <Labels name={name} labels={labels} groups={isPredicted} />
        </>
      )}
      {histogram && (
        <>
          <p class="tp-muted">
            Click the histogram to add a cut. Drag a cut to move it, or off the side to remove it.
          </p>
          <CutEditor spread={histogram} isDate={kind === "date"} onChange={setCuts} />
          <Text
            label="Cuts"
            size={30}
            value={histogram.texts.join(", ")}
            placeholder="none: each value is a class"
            onCommit={(text) => setCuts(items(text))}
          />
        </>
      )}
      {classes && (histogram || details.edited) && (
        <p data-test="classes">
          Classes: {classes.map(({ label, rows }) => `${label} (${whole(rows)})`).join(" · ")}{" "}
          {details.edited && (
            <button type="button" class="tp-link" onClick={() => setCuts([])}>
              Reset
            </button>
          )}
        </p>
      )}
    </div>
  );
}
