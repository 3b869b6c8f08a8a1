import { readdirSync, rmSync } from "node:fs";
import { build } from "esbuild";

const outdir = "../toppriv_widgets/widgets/static";
const widgets = readdirSync("src/widgets").map((file) => `src/widgets/${file}`);

rmSync(outdir, { recursive: true, force: true });
await build({
  entryPoints: [...widgets, "src/vega.ts", "src/styles/style.css"],
  entryNames: "[name]",
  outdir,
  bundle: true,
  minify: true,
  format: "esm",
  target: "es2022",
});
