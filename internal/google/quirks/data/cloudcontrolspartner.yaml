holdings:
  evidence: judgment model-labelled
  data: [Customer]
