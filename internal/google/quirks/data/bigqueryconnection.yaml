holdings:
  evidence: judgment model-labelled
  none: [Connection]
