holdings:
  evidence: judgment model-labelled
  data: [BlockchainNode]
