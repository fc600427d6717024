holdings:
  evidence: judgment model-labelled
  data: [Backup, Cluster, Instance, Table]
  none: [AppProfile, AuthorizedView, LogicalView, MaterializedView, SchemaBundle]
