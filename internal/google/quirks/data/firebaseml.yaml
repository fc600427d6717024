holdings:
  evidence: judgment model-labelled
  data: [Model]
