holdings:
  evidence: judgment model-labelled
  none: [Job]
