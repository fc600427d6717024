holdings:
  evidence: judgment model-labelled
  data: [Workload]
