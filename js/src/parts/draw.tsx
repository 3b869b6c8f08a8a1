/** For methods that draw noise: nothing happens until the user asks. */
import { Chart, type Spec } from "../lib/chart";
import { Bar, Fold, Text } from "../lib/controls";
import { useKernel } from "../lib/mount";
import { type JobStatus, Status } from "../lib/status";
import { Term } from "../lib/tooltip";

export interface Draw {
  epsilon: number | null;
  meaning: string | null;
  budget: { population: string; epsilon: number; epsilon_cap: number } | null;
}

const short = (amount: number) => Number(amount.toPrecision(3));

export function DrawControls({ draw: { epsilon, meaning, budget }, done }: { draw: Draw; done: boolean }) {
  const { act } = useKernel();
  const left = budget ? Math.max(budget.epsilon_cap - budget.epsilon, 0) : 0;
  return (
    <div class="tp-card tp-stack" data-test="draw">
      {meaning && <p>{meaning}</p>}
      {epsilon && !budget && (
        <p class="tp-muted">This table is public, so no budget is kept. Draw as often as you like.</p>
      )}
      {budget && (
        <>
          <p data-test="budget">
            <Term is="Every private release about the same people adds to their total ε. Past the cap, releases are refused.">
              Budget
            </Term>{" "}
            left for {budget.population}: <b>{short(left)}</b> of {short(budget.epsilon_cap)}
          </p>
          <Bar share={left / (budget.epsilon_cap || 1)} />
          <Fold title="Change the population or its cap">
            <div class="tp-form">
              <Text
                label="Population"
                is="Use one name for every table about the same people."
                value={budget.population}
                onCommit={(population) => act("set_budget", { population })}
              />
              <Text
                label="Cap on ε"
                value={String(budget.epsilon_cap)}
                onCommit={(cap) => act("set_budget", { cap: Number(cap) })}
              />
            </div>
          </Fold>
        </>
      )}
      <button type="button" class="tp-primary" disabled={done} onClick={() => act("draw", { trial: false })}>
        {done ? "Drawn" : budget ? `Draw the release, and spend ε = ${epsilon}` : "Draw the release"}
      </button>
    </div>
  );
}

export function TrialCurve({
  draw,
  curve,
  status,
}: {
  draw: Draw;
  curve: Spec | null;
  status: JobStatus | null;
}) {
  const { act } = useKernel();
  return (
    <div class="tp-stack">
      <h3>
        What protection costs <small>The band is the range over four trial draws</small>
      </h3>
      <Status of={status} />
      {curve && <Chart spec={curve} />}
      {!curve && status?.status !== "running" && (
        <p>
          <button type="button" onClick={() => act("draw", { trial: true })}>
            Run trials
          </button>
        </p>
      )}
      <p class="tp-muted">
        Trials are for your eyes only, and cannot be exported.{" "}
        {draw.epsilon &&
          "They spend no budget, so a setting that you choose from them is outside the guarantee."}
      </p>
    </div>
  );
}
