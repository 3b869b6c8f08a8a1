import { useMemo, useState } from "preact/hooks";
import { Menu } from "../lib/controls";
import { counted, toggled } from "../lib/format";
import { MEANING } from "../lib/glossary";
import { mount, useKernel } from "../lib/mount";
import { help, Term } from "../lib/tooltip";
import { ColumnDetails, type Details } from "../parts/column-details";
import { type Column, ColumnRow, ROLES, type RowActions } from "../parts/column-row";
import { Aside, type AsideState } from "../parts/tagger-aside";

interface State extends AsideState {
  columns: Column[];
  roles: string[];
  targetIsSensitive: boolean;
  likely: Record<"target" | "sensitive", string[]>;
  details: Details | null;
  canUndo: boolean;
}

const { target: _, both: __, ...BULK_ROLES } = ROLES;

/** The target and the sensitive column are proposed, and never assumed. */
function Ask({ state, tag }: { state: State; tag: RowActions["tag"] }) {
  const target = state.columns[state.roles.indexOf("target")]?.name;
  if (target && (state.targetIsSensitive || state.roles.includes("sensitive"))) return null;
  const role = target ? "sensitive" : "target";
  const choose = (name: string) => tag([name], name === target ? "both" : role);
  const others = Object.fromEntries(state.columns.map(({ name }, at) => [`column ${at}`, name]));
  return (
    <div class="tp-ask tp-row" data-test="ask">
      <b>
        <Term is={MEANING[role]}>
          {target ? "What should an attacker not learn?" : "What does the recipient want to predict?"}
        </Term>
      </b>
      {state.likely[role].map((name) => (
        <button type="button" key={name} onClick={() => choose(name)}>
          {name}
        </button>
      ))}
      <Menu
        label={`Choose the ${role} column`}
        hideLabel
        value=""
        options={{ "": state.likely[role].length ? "another column…" : "choose a column…", ...others }}
        onChange={(key) => choose(others[key] ?? "")}
      />
      {target && <small>Optional</small>}
    </div>
  );
}

function Tagger(state: State) {
  const { act } = useKernel();
  const { columns, details } = state;
  const [search, setSearch] = useState("");
  const [ticked, setTicked] = useState<string[]>([]);
  const actions = useMemo<RowActions>(
    () => ({
      tick: (name) => setTicked((names) => toggled(names, name)),
      open: (name) => act("open_column", { name }),
      tag: (columns, role) => act("tag", { columns, role }),
    }),
    [act],
  );

  const all = columns.map((column, at) => ({ column, role: state.roles[at] ?? "other" }));
  const shown = all.filter(({ column, role }) =>
    `${column.name} ${column.kind} ${ROLES[role]}`.toLowerCase().includes(search.trim().toLowerCase()),
  );
  const chosen = shown.map(({ column }) => column.name).filter((name) => ticked.includes(name));
  const differing = all.filter(
    ({ column, role }) => ["quasi", "other"].includes(role) && role !== column.suggested,
  ).length;

  function tagChosen(role: string) {
    actions.tag(chosen, role);
    setTicked([]);
  }

  return (
    <div class="tp-stack">
      <Ask state={state} tag={actions.tag} />
      <div class="tp-split">
        <div class="tp-stack">
          <div class="tp-row">
            <input
              type="search"
              aria-label="Search columns"
              placeholder={`Search ${counted(columns.length, "column")}`}
              value={search}
              onInput={(event) => setSearch(event.currentTarget.value)}
            />
            {chosen.length > 0 && (
              <Menu
                label={`Tag ${chosen.length} as`}
                value=""
                options={{ "": "role…", ...BULK_ROLES }}
                onChange={tagChosen}
              />
            )}
            <span class="tp-grow" />
            {differing > 0 && (
              <button
                type="button"
                {...help(
                  "Gives these columns the role suggested under their names. Columns tagged Other are released unchanged.",
                )}
                onClick={() => act("accept_suggestions")}
              >
                Accept {counted(differing, "suggestion")}
              </button>
            )}
            <button type="button" disabled={!state.canUndo} onClick={() => act("undo")}>
              Undo
            </button>
          </div>
          <div class="tp-scroll tp-columns">
            <div class="tp-column tp-head">
              <input
                type="checkbox"
                aria-label="Select all shown"
                checked={chosen.length > 0 && chosen.length === shown.length}
                onChange={({ currentTarget }) =>
                  setTicked(currentTarget.checked ? shown.map(({ column }) => column.name) : [])
                }
              />
              <span>Column</span>
              <span class="tp-kind">Type</span>
              <span class="tp-number">Distinct</span>
              <span class="tp-number">Missing</span>
              <span>Values</span>
              <span>Role</span>
            </div>
            {shown.map(({ column, role }) => (
              <div key={column.name} class="tp-entry">
                <ColumnRow
                  column={column}
                  role={role === "target" && state.targetIsSensitive ? "both" : role}
                  ticked={ticked.includes(column.name)}
                  opened={details?.name === column.name}
                  actions={actions}
                />
                {details?.name === column.name && <ColumnDetails details={details} role={role} />}
              </div>
            ))}
            {shown.length === 0 && (
              <p class="tp-waiting">No column matches. Clear the search to see them all.</p>
            )}
          </div>
        </div>
        <Aside {...state} />
      </div>
    </div>
  );
}

export default mount("tagger", Tagger);
