holdings:
  evidence: judgment model-labelled
  none: [Session]
