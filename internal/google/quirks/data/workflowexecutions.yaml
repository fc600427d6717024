holdings:
  evidence: judgment model-labelled
  none: [Execution]
