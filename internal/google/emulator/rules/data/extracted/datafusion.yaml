types:
  Instance:
    - evidence: terraform google_data_fusion_instance
      immutable: [description, type, privateInstance, dataprocServiceAccount, networkConfig, zone, displayName, cryptoKeyConfig,
        eventPublishConfig.topic]
versions:
  v1:
    types:
      Instance:
        - evidence: terraform google_data_fusion_instance
          immutable: [options]
