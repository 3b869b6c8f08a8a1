import type { ComponentType } from "preact";
import { Chart, type Spec } from "../lib/chart";
import { Menu, Slider } from "../lib/controls";
import { capital, listed, margin, percent, signed, whole } from "../lib/format";
import { MEANING } from "../lib/glossary";
import { mount, useKernel } from "../lib/mount";
import { type JobStatus, Status, useLatest } from "../lib/status";
import { Table } from "../lib/table";
import { Term } from "../lib/tooltip";

interface Content<Row = never> {
  charts?: Spec[];
  rows: Row[];
  subset: string[];
  measure: string;
  sample: number;
}

interface State {
  topic: string | null;
  content: Content | null;
  status: JobStatus | null;
  limit: number;
  filter: string;
}

function Pin({ subset, label = "Pin" }: { subset: string[]; label?: string }) {
  const { act } = useKernel();
  return subset.length ? (
    <button type="button" onClick={() => act("pin", { subset })}>
      {label}
    </button>
  ) : null;
}

const Names = ({ subset }: { subset: string[] }) => (
  <span class="tp-clip" title={subset.join(", ")}>
    {listed(subset) || "none"}
  </span>
);

function Methods({
  rows,
  measure,
}: Content<{ source: string; subset: string[]; quasi: number; perf: number; pbi: number | null }>) {
  return (
    <Table
      label="Methods"
      rows={rows}
      columns={[
        { title: "Method", cell: (row) => row.source },
        { title: "Picks", cell: (row) => <Names subset={row.subset} /> },
        { title: "Columns", cell: (row) => row.subset.length, number: true },
        { title: <Term is={MEANING.quasi}>Quasi</Term>, cell: (row) => row.quasi, number: true },
        { title: capital(measure), cell: (row) => percent(row.perf), number: true },
        { title: <Term is={MEANING.pbi}>PBI</Term>, cell: (row) => signed(row.pbi), number: true },
        { title: "Use", cell: (row) => <Pin subset={row.subset} /> },
      ]}
    />
  );
}

function Dropped({ rows, subset }: Content<{ column: string; closest: string; correlation: number }>) {
  return (
    <div class="tp-stack" data-test="dropped">
      {rows.length === 0 && <p>No quasi-identifier is dropped at this λ.</p>}
      {rows.map(({ column, closest, correlation }) => (
        <p key={column}>
          ✕ <b>{column}</b> is dropped: {closest} ranks higher, and their correlation is{" "}
          {correlation.toFixed(2)}.
        </p>
      ))}
      <p>
        <Pin subset={subset} label={`Pin the ${subset.length} that remain`} />
      </p>
    </div>
  );
}

function Steps({
  rows,
  subset,
  measure,
}: Content<{ step: string; subset: string[]; perf: number; p_value: number; kept: boolean }>) {
  return (
    <div class="tp-stack">
      <Table
        label="Steps"
        rows={rows}
        columns={[
          {
            title: "Step",
            cell: (row) => <span class="tp-wrap">{`${row.kept ? "✓" : "✕"} ${row.step}`}</span>,
          },
          { title: "Subset", cell: (row) => <Names subset={row.subset} /> },
          { title: capital(measure), cell: (row) => percent(row.perf), number: true },
          {
            title: (
              <Term is="From a paired t-test against all columns. Below 0.05, the difference is significant.">
                p
              </Term>
            ),
            cell: (row) => row.p_value.toFixed(3),
            number: true,
          },
        ]}
      />
      <p>
        <Pin subset={subset} label="Pin the result" />
      </p>
    </div>
  );
}

interface Attack {
  sensitive: string;
  classifier: string;
  attack: number;
  low: number;
  high: number;
  guessing: number;
  beats_guessing: boolean;
  stronger: boolean;
}

function Attackers({ rows, sample }: Content<Attack>) {
  const stronger = rows.filter((row) => row.stronger).map((row) => row.classifier);
  const verdict = stronger.length
    ? `${capital(listed([...new Set(stronger)]))} can infer clearly more than the task's classifier, so PBI understates the risk.`
    : rows.some((row) => row.beats_guessing)
      ? "No attacker does clearly better than the task's classifier."
      : "No attacker clearly beats guessing on this subset.";
  return (
    <div class="tp-stack">
      <p>
        <b>{verdict}</b> Measured on {whole(sample)} rows.
      </p>
      <Table
        label="Attackers"
        rows={rows}
        columns={[
          { title: "Attacker", cell: (row) => capital(row.classifier) },
          { title: "Infers", cell: (row) => row.sensitive },
          {
            title: "Score",
            cell: (row) => (
              <>
                {percent(row.attack)} <small>{margin([row.low, row.high])}</small>
              </>
            ),
            number: true,
          },
          { title: "Guessing", cell: (row) => percent(row.guessing), number: true },
          {
            title: "Verdict",
            cell: (row) =>
              row.stronger ? "stronger" : row.beats_guessing ? "beats guessing" : "no better than guessing",
          },
        ]}
      />
    </div>
  );
}

const Rounds = ({ sample }: Content) => <p>Each round drew {whole(sample)} rows.</p>;

const TOPICS: Record<string, { title: string; about: string; View?: ComponentType<Content> }> = {
  methods: {
    title: "Compare methods",
    about:
      "The subset that each published method picks. A filter keeps the fewest top columns that are not worse than all.",
    View: Methods,
  },
  rankings: {
    title: "Column rankings",
    about:
      "What is lost when one column is left out. The candidates come from dropping columns up these lists.",
  },
  pfifr: {
    title: "PF-IFR",
    about: "Drops each quasi-identifier that is correlated, at λ or more, with a higher-ranked column.",
    View: Dropped,
  },
  pw: {
    title: "PW steps",
    about:
      "Starts from the wrapper's choice, then drops or replaces quasi-identifiers while the task does not suffer.",
    View: Steps,
  },
  attackers: {
    title: "Other attackers",
    about: "An attacker need not use the task's classifier. Here each one attacks the chosen subset.",
    View: Attackers,
  },
  stability: {
    title: "Stability",
    about: "How often each column is in the winner, when the search is run on 20 random halves of the rows.",
    View: Rounds,
  },
};
const LIMITS = [0.005, 0.01, 0.02, 0.03, 0.05, 0.07, 0.1, 0.15, 0.2, 0.3, 0.4, 0.5, 0.75, 1];

function Topic({ topic, content: newest, status, limit, filter }: State & { topic: string }) {
  const { act } = useKernel();
  const content = useLatest(newest, status?.status === "running");
  const { about, View } = TOPICS[topic] ?? {};
  return (
    <div class="tp-stack" data-test="topic">
      <p class="tp-muted">{about}</p>
      {topic === "pfifr" && (
        <div class="tp-row">
          <Slider
            label="λ"
            is="The correlation at which a quasi-identifier is dropped."
            steps={LIMITS}
            value={limit}
            show={String}
            onChange={(limit) => act("tune", { limit, filter })}
          />
          <Menu
            label="Rank by"
            value={filter}
            options={{ info_gain: "information gain", relieff: "ReliefF" }}
            onChange={(filter) => act("tune", { limit, filter })}
          />
        </div>
      )}
      <Status of={status} />
      {content && (
        <div class={`tp-pair tp-${topic}${newest ? "" : " tp-stale"}`}>
          {topic === "methods" && View && <View {...content} />}
          {content.charts?.map((spec) => (
            <Chart key={spec.description} spec={spec} />
          ))}
          {topic !== "methods" && View && <View {...content} />}
        </div>
      )}
    </div>
  );
}

function Comparison(state: State) {
  const { act } = useKernel();
  return (
    <div class="tp-stack">
      <div class="tp-row">
        <h3>Look closer</h3>
        {Object.entries(TOPICS).map(([topic, { title }]) => (
          <button
            type="button"
            key={topic}
            class="tp-chip"
            aria-pressed={topic === state.topic}
            onClick={() => act("open_topic", { topic: topic === state.topic ? null : topic })}
          >
            {title}
          </button>
        ))}
      </div>
      {state.topic && <Topic key={state.topic} {...state} topic={state.topic} />}
    </div>
  );
}

export default mount("comparison", Comparison);
