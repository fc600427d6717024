holdings:
  evidence: judgment model-labelled
  data: [ContactCenter]
