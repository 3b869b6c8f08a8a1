import { FilePicker, Text } from "../lib/controls";
import { mount, useKernel } from "../lib/mount";
import { Table } from "../lib/table";

interface Column {
  name: string;
  kind: "number" | "date" | "category";
  text: string;
}

const EXAMPLES = {
  number: "optional, such as 0 to 120",
  date: "optional, such as 2020-01-01 to 2025-12-31",
  category: "needed, such as yes; no; unsure",
};

function Domains({ columns, canUndo }: { columns: Column[]; canUndo: boolean }) {
  const { act } = useKernel();
  const send = (action: string, args: object) => async (file: File) =>
    act(action, args, await file.arrayBuffer());
  return (
    <div class="tp-stack">
      <div class="tp-row">
        <p class="tp-muted tp-grow">
          Take these from a codebook or from common sense. Copied from the rows, they would show who is in the
          table.
        </p>
        <FilePicker label="Load a schema" accept=".json" onPick={send("load_schema", {})} />
        <button type="button" disabled={!canUndo} onClick={() => act("undo")}>
          Undo
        </button>
      </div>
      <Table<Column>
        label="Public domains"
        rows={columns}
        columns={[
          { title: "Column", cell: ({ name }) => <span class="tp-clip">{name}</span> },
          {
            title: "Bounds, or values with semicolons between them",
            cell: ({ name, kind, text }) => (
              <Text
                label={`Domain of ${name}`}
                hideLabel
                value={text}
                placeholder={EXAMPLES[kind]}
                onCommit={(text) => act("declare", { name, text })}
              />
            ),
          },
          {
            title: "Or from a file",
            cell: ({ name, kind }) =>
              kind === "category" && (
                <FilePicker label="Hierarchy" accept=".csv,.txt" onPick={send("load_hierarchy", { name })} />
              ),
          },
        ]}
      />
    </div>
  );
}

export default mount("domains", Domains);
