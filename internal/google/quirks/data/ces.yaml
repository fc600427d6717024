holdings:
  evidence: judgment model-labelled
  data: [App, AssistantSession, Evaluation, EvaluationDataset, Version]
  none: [Agent, Deployment, EvaluationExpectation, Example, Guardrail, ScheduledEvaluationRun, Tool, Toolset]
