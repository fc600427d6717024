holdings:
  evidence: judgment model-labelled
  data: [Instance]
