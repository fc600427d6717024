holdings:
  evidence: judgment model-labelled
  none: [Service]
