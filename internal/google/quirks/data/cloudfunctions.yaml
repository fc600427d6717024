holdings:
  evidence: judgment model-labelled
  none: [Function]
