types:
  MetadataImport:
    evidence: discovery projects.locations.services.metadataImports.patch
    update: {paths: [description]}
versions:
  v1:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
        immutable: [hiveMetastoreConfig.endpointProtocol]
        timeout: 75m
  v1alpha:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
        immutable: [hiveMetastoreConfig.endpointProtocol]
        timeout: 75m
  v1beta:
    types:
      Service:
        evidence: terraform google_dataproc_metastore_service
        exclusive: [[scalingConfig.autoscalingConfig, scalingConfig.instanceSize, scalingConfig.scalingFactor]]
        immutable: [hiveMetastoreConfig.endpointProtocol]
        timeout: 75m
