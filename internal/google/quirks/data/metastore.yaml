holdings:
  evidence: judgment model-labelled
  data: [Backup, Service]
  none: [Federation, MetadataImport]
