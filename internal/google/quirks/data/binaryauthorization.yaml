holdings:
  evidence: judgment model-labelled
  none: [Attestor, Policy]
