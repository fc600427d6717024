holdings:
  evidence: judgment model-labelled
  data: [Cluster, ConnectCluster, ContextVersion, SchemaRegistry, Topic, Version]
  none: [Acl, Connector]
