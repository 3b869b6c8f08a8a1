import { useState } from "preact/hooks";
import { FilePicker } from "../lib/controls";
import { capital } from "../lib/format";
import { mount, useKernel } from "../lib/mount";

interface State {
  demos: { name: string; about: string }[];
  files: { name: string; bytes: number }[];
  suffixes: string[];
  isPublic: boolean;
}

// Well under the 10 MB that Jupyter's socket takes in one message.
const PIECE = 4 * 2 ** 20;

const size = (bytes: number) =>
  bytes < 1e6 ? `${Math.ceil(bytes / 1e3)} kB` : `${(bytes / 1e6).toFixed(1)} MB`;

function Opener({ demos, files, suffixes, isPublic }: State) {
  const { act } = useKernel();
  const [busy, setBusy] = useState<{ text: string; share?: number } | null>(null);

  async function open(action: string, name: string) {
    setBusy({ text: `Reading ${name}` });
    await act(action, { name });
    setBusy(null);
  }

  async function upload(file: File) {
    for (let offset = 0; offset === 0 || offset < file.size; offset += PIECE) {
      setBusy({ text: `Uploading ${file.name}`, share: offset / (file.size || 1) });
      const piece = await file.slice(offset, offset + PIECE).arrayBuffer();
      if (!(await act("receive", { offset, size: file.size }, piece)).ok) return setBusy(null);
    }
    await open("open_upload", file.name);
  }

  function drop(event: DragEvent) {
    event.preventDefault();
    event.stopPropagation();
    if (event.type === "drop" && event.dataTransfer?.files[0]) upload(event.dataTransfer.files[0]);
  }

  const choice = (action: string, name: string, title: string, note: string) => (
    <button type="button" key={name} class="tp-option" disabled={!!busy} onClick={() => open(action, name)}>
      <span>
        <b>{title}</b>
        <small>{note}</small>
      </span>
    </button>
  );

  return (
    <div class="tp-stack">
      <h2>Which table do you need to share?</h2>
      <div class="tp-pair">
        <div class="tp-stack">
          <h3>Your own</h3>
          {isPublic && (
            <p class="tp-warning">
              <b>This is a public demo.</b> Do not upload data about real people. For that, install it on your
              own machine.
            </p>
          )}
          <section class="tp-drop" aria-label="Upload" onDragOver={drop} onDrop={drop}>
            {busy ? (
              <div class="tp-status" role="status">
                <progress value={busy.share} aria-label="Progress" /> {busy.text}
              </div>
            ) : (
              <FilePicker label="Upload a file" accept={suffixes.join(",")} onPick={upload} />
            )}
            <small>
              Or drop it here: CSV, Excel, Parquet, ARFF, SPSS or Stata. It goes only to the machine that runs
              this notebook.
            </small>
          </section>
          {files.length > 0 && <h3>In this folder</h3>}
          <div class="tp-scroll tp-stack tp-options">
            {files.map(({ name, bytes }) => choice("open_file", name, name, size(bytes)))}
          </div>
        </div>
        <div class="tp-stack">
          <h3>Or try a public one</h3>
          {demos.map(({ name, about }) => choice("open_demo", name, capital(name), about))}
        </div>
      </div>
    </div>
  );
}

export default mount("opener", Opener);
