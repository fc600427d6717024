holdings:
  evidence: judgment model-labelled
  data: [Instance, Runtime]
  none: [Environment, Execution, Schedule]
