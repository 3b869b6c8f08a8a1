/** Each term is explained in the same words wherever it appears. */
export const MEANING = {
  identifier: "Names a person by itself, like a name or a record number. It is never used or released.",
  quasi: "Others may know it about a person, like age or postcode. It is blurred in the release.",
  sensitive: "What an attacker would like to learn. It is withheld, unless you choose to release it.",
  target: "What the recipient wants to predict. It is always released.",
  other: "Outsiders are unlikely to know it. If it is chosen, it is released unchanged.",
  accuracy:
    "How well a model predicts the target for people that it was not trained on, with a 95% interval.",
  pbi: "Privacy breach increase: how much better (+) or worse (−) an attacker does than with every column.",
  score: "The weighted sum of a subset's ranks for accuracy, privacy and size. The highest wins.",
  alpha: "The highest PBI that you allow. Riskier subsets cannot win.",
  candidates: "Subsets found by dropping columns one at a time, for as long as the task does not suffer.",
  frontier: "The subsets that no other beats on accuracy, privacy and size together.",
};
