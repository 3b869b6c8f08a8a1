import type { ComponentChildren } from "preact";

export interface ColumnOf<T> {
  title: ComponentChildren;
  cell(row: T): ComponentChildren;
  number?: boolean;
}

export function Table<T>({ label, columns, rows }: { label: string; columns: ColumnOf<T>[]; rows: T[] }) {
  const align = (column: ColumnOf<T>) => (column.number ? "tp-number" : "");
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a box that scrolls must be reachable by keyboard
    <section class="tp-scroll" aria-label={label} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {columns.map((column, at) => (
              <th key={at} class={align(column)}>
                {column.title}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {rows.map((row, line) => (
            <tr key={line}>
              {columns.map((column, at) => (
                <td key={at} class={align(column)}>
                  {column.cell(row)}
                </td>
              ))}
            </tr>
          ))}
        </tbody>
      </table>
    </section>
  );
}

export interface Cells {
  columns: string[];
  rows: string[][];
}

/** A table of plain text, as Python's `as_cells` sends it. */
export function TextTable({ label, cells: { columns, rows } }: { label: string; cells: Cells }) {
  const cell = (at: number) => (row: string[]) => (
    <span class="tp-clip" title={row[at]}>
      {row[at]}
    </span>
  );
  return (
    <Table label={label} rows={rows} columns={columns.map((title, at) => ({ title, cell: cell(at) }))} />
  );
}
