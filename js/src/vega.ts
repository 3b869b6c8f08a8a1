export { default as embed } from "vega-embed";
