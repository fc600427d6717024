holdings:
  evidence: judgment model-labelled
  data: [Cluster, Instance]
  none: [AclPolicy]
