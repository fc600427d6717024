holdings:
  evidence: judgment model-labelled
  none: [Pipeline]
