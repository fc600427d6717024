holdings:
  evidence: judgment model-labelled
  data: [Node, QueuedResource]
