holdings:
  evidence: judgment model-labelled
  data: [LineageEvent, Process, Run]
