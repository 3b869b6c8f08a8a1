import { Component } from "preact";
import { whole } from "../lib/format";
import { MEANING } from "../lib/glossary";
import { Spark } from "./histogram";

export interface Column {
  name: string;
  kind: string;
  distinct: number;
  missing: number;
  bars: number[];
  suggested: string;
  reason: string;
}

export const ROLES: Record<string, string> = {
  identifier: "Identifier",
  quasi: "Quasi-identifier",
  other: "Other",
  sensitive: "Sensitive",
  target: "Target",
  both: "Target, sensitive",
};

export const meaningOf = (role: string) =>
  role === "both"
    ? "What the recipient predicts, and also what an attacker would like to learn."
    : MEANING[role as keyof typeof MEANING];

export interface RowActions {
  tick(name: string): void;
  open(name: string | null): void;
  tag(columns: string[], role: string): void;
}

interface Props {
  column: Column;
  role: string;
  ticked: boolean;
  opened: boolean;
  actions: RowActions;
}

/** Redrawn only when its own column changes, so that 500 rows stay quick. */
export class ColumnRow extends Component<Props> {
  shouldComponentUpdate(next: Props) {
    return (["column", "role", "ticked", "opened"] as const).some((key) => next[key] !== this.props[key]);
  }

  render({ column, role, ticked, opened, actions }: Props) {
    const { name, suggested, reason } = column;
    const isChosen = !["identifier", "quasi", "other"].includes(role);
    const hint = isChosen
      ? ""
      : role === suggested
        ? reason
        : `suggested: ${ROLES[suggested]?.toLowerCase()} (${reason})`;
    return (
      <div class="tp-column" data-test="column">
        <input
          type="checkbox"
          aria-label={`Select ${name}`}
          checked={ticked}
          onChange={() => actions.tick(name)}
        />
        <button
          type="button"
          class="tp-quiet tp-name"
          aria-expanded={opened}
          title={name}
          onClick={() => actions.open(opened ? null : name)}
        >
          <b>{name}</b>
          <small>{hint}</small>
        </button>
        <span class="tp-kind">{column.kind}</span>
        <span class="tp-number">{whole(column.distinct)}</span>
        <span class="tp-number">{column.missing ? whole(column.missing) : <small>0</small>}</span>
        <Spark bars={column.bars} />
        <select
          class={`tp-role tp-is-${role}`}
          aria-label={`Role of ${name}`}
          data-help={meaningOf(role)}
          value={role}
          onChange={(event) => actions.tag([name], event.currentTarget.value)}
        >
          {Object.entries(ROLES).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      </div>
    );
  }
}
