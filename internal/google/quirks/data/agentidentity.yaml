holdings:
  evidence: judgment model-labelled
  data: [AuthProvider]
