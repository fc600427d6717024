holdings:
  evidence: judgment model-labelled
  data: [Note]
