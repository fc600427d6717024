types:
  TransferJob:
    evidence: discovery
    everything: [{path: transferSpec.objectConditions.includePrefixes, means: every object}]

holdings:
  evidence: judgment model-labelled
  none: [AgentPool, TransferJob]
