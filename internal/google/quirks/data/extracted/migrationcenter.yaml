types:
  ImportDataFile:
    evidence: terraform google_migration_center_import_data_file
    outputOnly: [uploadFileInfo]
  Report:
    evidence: terraform google_migration_center_report
    outputOnly: [state]
versions:
  v1alpha1:
    types:
      DiscoveryClient:
        evidence: terraform google_migration_center_discovery_client
        immutable: [source]
