/** Launcher cards and commands. They only write and run notebook cells: the widgets work without them. */
import type { JupyterFrontEnd, JupyterFrontEndPlugin } from "@jupyterlab/application";
import { ICommandPalette } from "@jupyterlab/apputils";
import { IDefaultFileBrowser } from "@jupyterlab/filebrowser";
import { ILauncher } from "@jupyterlab/launcher";
import { INotebookTracker, NotebookActions, type NotebookPanel } from "@jupyterlab/notebook";
import { LabIcon } from "@jupyterlab/ui-components";

const TABLE = /\.(csv|tsv|tab|txt|psv|dat|data|xls[xmb]?|ods|parquet|pq|arff|z?sav|dta)(\.gz)?$/i;
const STUDY = /\.json$/i;
const category = "Privacy";

const icon = (name: string, shapes: string) =>
  new LabIcon({
    name: `toppriv:${name}`,
    svgstr: `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 24 24">${shapes}</svg>`,
  });
const triangle = icon(
  "study",
  '<path d="M12 2 6.5 12l5.5 3 5.5-3z" fill="#4477aa"/><path d="M6.5 12 1 22h11v-7z" fill="#228833"/><path d="M17.5 12 12 15v7h11z" fill="#ee7733"/>',
);
const book = icon(
  "course",
  '<path d="M2 4l9 2v15l-9-2z" fill="#4477aa"/><path d="M22 4l-9 2v15l9-2z" fill="#ee7733"/>',
);

/** Save a notebook of one cell under a name that is free, open it, and run it. */
async function start(app: JupyterFrontEnd, folder: string, stem: string, code: string) {
  const { contents, kernelspecs } = app.serviceManager;
  const listing = (await contents.get(folder)).content as { name: string }[];
  let name = `${stem}.ipynb`;
  for (let number = 2; listing.some((item) => item.name === name); number++) name = `${stem}-${number}.ipynb`;

  await kernelspecs.ready;
  const path = folder ? `${folder}/${name}` : name;
  const kernel = kernelspecs.specs?.default ?? "python3";
  const source = `import toppriv_widgets as tp\n\n${code}`;
  const content = {
    cells: [{ id: "start", cell_type: "code", source, metadata: {}, outputs: [], execution_count: null }],
    metadata: { kernelspec: { name: kernel, display_name: kernel } },
    nbformat: 4,
    nbformat_minor: 5,
  };
  await contents.save(path, { type: "notebook", format: "json", content });

  // Notebook 7 opens it in another browser tab, and gives back nothing to run.
  const panel = (await app.commands.execute("docmanager:open", { path })) as NotebookPanel | undefined;
  if (!panel?.sessionContext) return;
  await panel.context.ready;
  await panel.sessionContext.ready;
  await NotebookActions.runAll(panel.content, panel.sessionContext);
}

function activate(
  app: JupyterFrontEnd,
  browser: IDefaultFileBrowser | null,
  notebooks: INotebookTracker | null,
  launcher: ILauncher | null,
  palette: ICommandPalette | null,
) {
  const { commands } = app;
  const folder = (cwd: unknown) => (typeof cwd === "string" ? cwd : (browser?.model.path ?? ""));
  // A JSON string is a Python string too, so any file name stays a file name.
  const explore = (file?: string) => `workbench = tp.explore(${file ? JSON.stringify(file) : ""})\nworkbench`;
  const selected = () =>
    [...(browser?.selectedItems() ?? [])].find((item) => item.type !== "directory")?.name ?? "";
  const isOurs = () => TABLE.test(selected()) || STUDY.test(selected());

  commands.addCommand("toppriv:new-study", {
    label: ({ isPalette }) => (isPalette ? "New Privacy Study" : "Privacy study"),
    caption: "Share a table for one task, and tell an attacker as little as possible",
    icon: triangle,
    execute: ({ cwd }) => start(app, folder(cwd), "privacy-study", explore()),
  });
  commands.addCommand("toppriv:course", {
    label: ({ isPalette }) => (isPalette ? "Open the Privacy Course" : "Privacy course"),
    caption: "Eight lessons, copied to a folder of your own",
    icon: book,
    execute: ({ cwd }) => start(app, folder(cwd), "privacy-course", "tp.course.install()"),
  });
  commands.addCommand("toppriv:explore", {
    label: () => (STUDY.test(selected()) ? "Open privacy study" : "Explore privacy"),
    icon: triangle,
    isEnabled: isOurs,
    isVisible: isOurs,
    execute: () =>
      start(app, folder(null), selected().replace(TABLE, "-study").replace(STUDY, ""), explore(selected())),
  });

  for (const [rank, command] of ["toppriv:new-study", "toppriv:course"].entries())
    launcher?.add({ command, category, rank });
  for (const command of ["toppriv:new-study", "toppriv:course", "toppriv:explore"])
    palette?.addItem({ command, category, args: { isPalette: true } });
  app.contextMenu.addItem({
    command: "toppriv:explore",
    selector: '.jp-DirListing-item[data-isdir="false"]',
    rank: 2,
  });

  if (!notebooks) return;
  // The code widget shows its Insert button only when this says that someone is listening.
  document.body.dataset.topprivInserts = "true";
  document.addEventListener("toppriv-insert", ({ target, detail }: CustomEventInit<string> & Event) => {
    const holds = (widget: { node: HTMLElement }) => widget.node.contains(target as Node);
    const notebook = (notebooks.find(holds) ?? notebooks.currentWidget)?.content;
    if (!notebook || typeof detail !== "string") return;
    const place = notebook.widgets.findIndex(holds) + 1 || notebook.widgets.length;
    notebook.model?.sharedModel.insertCell(place, { cell_type: "code", source: detail.trimEnd() });
  });
}

const plugin: JupyterFrontEndPlugin<void> = {
  id: "toppriv-widgets:plugin",
  description: "Launcher cards and commands for task-oriented privacy.",
  autoStart: true,
  optional: [IDefaultFileBrowser, INotebookTracker, ILauncher, ICommandPalette],
  activate,
};

export default plugin;
