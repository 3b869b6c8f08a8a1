import { useState } from "preact/hooks";
import { FilePicker, Menu, Text, useDraft } from "../lib/controls";
import { counted, toggled } from "../lib/format";
import { mount, useKernel } from "../lib/mount";

interface Node {
  path: number[];
  label: string;
  /** How many values lie under a group; 0 for a value. */
  values: number;
  open: boolean;
  hidden: number;
}

interface State {
  columns: { name: string; has: boolean }[];
  column: string | null;
  numeric: boolean;
  nodes: Node[] | null;
  canUndo: boolean;
  saved: string;
}

function Tree({ nodes }: { nodes: Node[] }) {
  const { act } = useKernel();
  const [ticked, setTicked] = useState<string[]>([]);
  const [name, setName] = useState("");
  const paths = nodes.map(({ path }) => path).filter((path) => ticked.includes(path.join()));
  const edit = (action: string, args: object) => act(action, args).then(({ ok }) => ok && setTicked([]));
  const link = (text: string, action: string, args: object) => (
    <button type="button" class="tp-link" onClick={() => edit(action, args)}>
      {text}
    </button>
  );

  return (
    <>
      <ul class="tp-scroll tp-tree" data-test="tree">
        {nodes.map(({ path, label, values, open, hidden }) => (
          <li key={path.join()} style={{ paddingLeft: `${path.length * 22}px` }}>
            <button
              type="button"
              class="tp-quiet tp-twist"
              disabled={!values}
              aria-expanded={open}
              aria-label={`Open ${label}`}
              onClick={() => act("toggle", { path })}
            />
            {path.length > 0 && (
              <input
                type="checkbox"
                aria-label={`Select ${label}`}
                checked={ticked.includes(path.join())}
                onChange={() => setTicked(toggled(ticked, path.join()))}
              />
            )}
            {values && path.length ? (
              <Text
                label={`Name of ${label}`}
                hideLabel
                size={Math.min(Math.max(label.length, 8), 60)}
                value={label}
                onCommit={(label) => act("rename", { path, label })}
              />
            ) : (
              <span>{label}</span>
            )}
            {values > 0 && (
              <small>
                {counted(values, "value")}
                {open && hidden > 0 && `, ${hidden} not shown`}
              </small>
            )}
            {values > 0 &&
              paths.length > 0 &&
              !ticked.includes(path.join()) &&
              link("Move here", "move", { paths, to: path })}
            {values > 0 && path.length > 0 && paths.length === 0 && link("Ungroup", "ungroup", { path })}
          </li>
        ))}
      </ul>
      <div class="tp-row">
        <input
          type="text"
          aria-label="Name of the new group"
          placeholder="Name of a new group"
          value={name}
          onInput={(event) => setName(event.currentTarget.value)}
        />
        <button
          type="button"
          disabled={!paths.length}
          onClick={() => edit("group", { paths, label: name }).then(() => setName(""))}
        >
          Group the ticked
        </button>
      </div>
    </>
  );
}

function Editor({ columns, column, numeric, nodes, canUndo, saved }: State) {
  const { act } = useKernel();
  const [file, setFile] = useDraft(`${column}-hierarchy.csv`);
  if (!column)
    return <p class="tp-waiting">Tag a quasi-identifier first. Hierarchies say how those may be blurred.</p>;
  const styles = numeric
    ? { intervals: "Build intervals" }
    : { groups: "Group alike values", prefix: "Build by prefix", flat: "Start flat" };
  const options = Object.fromEntries(columns.map(({ name, has }) => [name, has ? `${name} ✓` : name]));
  return (
    <div class="tp-stack">
      <div class="tp-row">
        <Menu
          label="Column"
          value={column}
          options={options}
          onChange={(column) => act("choose", { column })}
        />
        {Object.entries(styles).map(([style, text]) => (
          <button type="button" key={style} onClick={() => act("build", { style })}>
            {text}
          </button>
        ))}
        <FilePicker
          label="Load ARX file"
          accept=".csv,.txt"
          onPick={async (picked) => act("load", { name: picked.name }, await picked.arrayBuffer())}
        />
        <span class="tp-grow" />
        <button type="button" disabled={!canUndo} onClick={() => act("undo")}>
          Undo
        </button>
      </div>
      {nodes ? (
        <>
          <Tree key={column} nodes={nodes} />
          <div class="tp-row">
            <Text label="File" size={28} value={file} onCommit={setFile} />
            <button type="button" onClick={() => act("save", { path: file })}>
              Save for ARX
            </button>
            {saved && <small role="status">Saved {saved}</small>}
            <span class="tp-grow" />
            <button type="button" onClick={() => act("remove")}>
              Remove hierarchy
            </button>
          </div>
        </>
      ) : (
        <p class="tp-muted">
          {column} has no hierarchy, so the method groups its values as it sees fit. Build or load one to fix
          the labels that it may use.
        </p>
      )}
    </div>
  );
}

export default mount("hierarchy", Editor);
