holdings:
  evidence: judgment model-labelled
  none: [AgentPool, TransferJob]
