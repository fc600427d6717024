holdings:
  evidence: judgment model-labelled
  none: [Endpoint]
