holdings:
  evidence: judgment model-labelled
  none: [Index]
