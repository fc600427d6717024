holdings:
  evidence: judgment model-labelled
  data: [ConnectionProfile, ConversionWorkspace, MigrationJob]
  none: [MappingRule, PrivateConnection]
