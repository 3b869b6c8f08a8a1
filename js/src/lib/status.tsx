import { useRef } from "preact/hooks";
import { useKernel } from "./mount";
import { Notice, type Problem } from "./notice";

export interface JobStatus {
  job: string;
  status: "running" | "failed" | "cancelled" | "asking" | "waiting";
  text: string;
  share: number;
  problem: Problem | null;
}

/** Progress with Cancel, or the reason why there is no result. */
export function Status({ of, stop = "Cancel" }: { of: JobStatus | null; stop?: string }) {
  const { act } = useKernel();
  if (!of) return null;
  if (of.problem)
    return <Notice problem={of.problem} onAnswer={(answer) => act("take_answer", { answer })} />;
  const button = (label: string, command: string) => (
    <button type="button" onClick={() => act("control", { job: of.job, command })}>
      {label}
    </button>
  );
  return (
    <div class={`tp-status tp-${of.status}`} role="status" data-test="status">
      {of.status === "running" && <progress value={of.share || undefined} aria-label="Progress" />}
      <span>{of.status === "cancelled" ? "Stopped before the end." : of.text}</span>
      {of.status === "running" && button(stop, "cancel")}
      {of.status === "asking" && button("Start anyway", "start")}
      {of.status === "cancelled" && button("Go on", "again")}
    </div>
  );
}

/** The last value that there was, for as long as a newer one is on its way. */
export function useLatest<T>(value: T | null, coming: boolean): T | null {
  const last = useRef(value);
  if (value !== null || !coming) last.current = value;
  return last.current;
}
