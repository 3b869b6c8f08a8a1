import { Term } from "../lib/tooltip";

export interface Tile {
  label: string;
  value: string;
  margin?: string;
  note: string;
  help: string;
}

export function Tiles({ tiles, name }: { tiles: Tile[]; name: string }) {
  return (
    <div class={`tp-tiles tp-${name}`} data-test={name}>
      {tiles.map(({ label, value, margin, note, help }) => (
        <div key={help}>
          <small>
            <Term is={help}>{label}</Term>
          </small>
          <p>
            <b class="tp-figure">{value}</b> <small>{margin}</small>
          </p>
          <small title={note}>{note}</small>
        </div>
      ))}
    </div>
  );
}
