holdings:
  evidence: judgment model-labelled
  data: [Workstation, WorkstationCluster, WorkstationConfig]
