holdings:
  evidence: judgment model-labelled
  none: [Connector]
