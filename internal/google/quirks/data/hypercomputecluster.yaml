holdings:
  evidence: judgment model-labelled
  data: [Cluster]
