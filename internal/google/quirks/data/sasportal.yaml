holdings:
  evidence: judgment model-labelled
  data: [Deployment, Device, Node, NodeDevice, NodeNode]
