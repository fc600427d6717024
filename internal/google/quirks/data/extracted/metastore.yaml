types:
  MetadataImport:
    evidence: discovery projects.locations.services.metadataImports.patch
    update: {paths: [description]}
versions:
  v1:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        immutable: [hiveMetastoreConfig.endpointProtocol]
  v1alpha:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        immutable: [hiveMetastoreConfig.endpointProtocol]
  v1beta:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        immutable: [hiveMetastoreConfig.endpointProtocol]
