holdings:
  evidence: judgment model-labelled
  data: [Review]
