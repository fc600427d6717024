types:
  MetadataImport:
    - evidence: discovery projects.locations.services.metadataImports.patch
      maskPaths: [description]
versions:
  v1:
    types:
      Service:
        - evidence: terraform google_dataproc_metastore_service
          exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
          immutable: [hiveMetastoreConfig.endpointProtocol]
  v1alpha:
    types:
      Service:
        - evidence: terraform google_dataproc_metastore_service
          exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
          immutable: [hiveMetastoreConfig.endpointProtocol]
  v1beta:
    types:
      Service:
        - evidence: terraform google_dataproc_metastore_service
          exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
          immutable: [hiveMetastoreConfig.endpointProtocol]
