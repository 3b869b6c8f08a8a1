export interface Problem {
  message: string;
  answers: string[];
}

interface Props {
  problem: Problem;
  onAnswer?(answer: string): void;
  onClose?(): void;
}

export function Notice({ problem, onAnswer, onClose }: Props) {
  return (
    <div class="tp-notice" role="alert">
      <div>
        <p>{problem.message}</p>
        {onAnswer && problem.answers.length > 0 && (
          <div class="tp-row">
            {problem.answers.map((answer) => (
              <button type="button" key={answer} onClick={() => onAnswer(answer)}>
                {answer}
              </button>
            ))}
          </div>
        )}
      </div>
      {onClose && (
        <button type="button" class="tp-quiet" aria-label="Dismiss" onClick={onClose}>
          ✕
        </button>
      )}
    </div>
  );
}
