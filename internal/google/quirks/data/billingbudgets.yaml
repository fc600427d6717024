holdings:
  evidence: judgment model-labelled
  none: [Budget]
