import { listed, margin, percent } from "../lib/format";
import { mount, useKernel } from "../lib/mount";
import { type JobStatus, Status } from "../lib/status";
import { Table } from "../lib/table";
import { Term } from "../lib/tooltip";

interface Plan {
  subset: string[];
  method: string;
  perf: number;
  low: number;
  high: number;
  risk: number;
  blurred: string[];
  private: boolean;
  meets: boolean;
  binding: string;
  used: boolean;
}

function Planner({ status, plans }: { status: JobStatus | null; plans: Plan[] | null }) {
  const { act } = useKernel();
  return (
    <div class="tp-stack">
      <div class="tp-row">
        {!plans && !status && (
          <button type="button" onClick={() => act("search")}>
            Find the best plan
          </button>
        )}
        <p class="tp-muted tp-grow">
          Tries subsets, methods and settings against your limits. It spends no budget, and its figures come
          from rows that it set aside.
        </p>
      </div>
      <Status of={status} />
      {plans && !plans[0]?.meets && (
        <p class="tp-warning">
          No plan meets your limits. These come nearest; what stops them is {plans[0]?.binding}.
        </p>
      )}
      {plans && (
        <Table<Plan>
          label="Plans"
          rows={plans}
          columns={[
            { title: "Method", cell: (plan) => plan.method },
            {
              title: "Columns",
              cell: (plan) => (
                <span class="tp-clip" title={plan.subset.join(", ")}>
                  {plan.private ? "its own choice" : listed(plan.subset)}
                </span>
              ),
            },
            {
              title: "Accuracy",
              cell: (plan) => (
                <>
                  {percent(plan.perf)} <small>{margin([plan.low, plan.high])}</small>
                </>
              ),
              number: true,
            },
            {
              title: (
                <Term is="The highest chance of picking out a person from the columns that an attacker may know. The plan blurs all of those.">
                  Risk
                </Term>
              ),
              cell: (plan) => percent(plan.risk),
              number: true,
            },
            {
              title: "Blurred",
              cell: (plan) => (plan.private ? "all" : `${plan.blurred.length} of ${plan.subset.length}`),
              number: true,
            },
            {
              title: "Use",
              cell: (plan) => (
                <button
                  type="button"
                  disabled={plan.used}
                  onClick={() => act("apply", { place: plans.indexOf(plan) })}
                >
                  {plan.used ? "In use" : "Apply"}
                </button>
              ),
            },
          ]}
        />
      )}
    </div>
  );
}

export default mount("planner", Planner);
