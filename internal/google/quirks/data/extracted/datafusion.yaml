types:
  Instance:
    evidence: terraform google_data_fusion_instance
    createOnly: [description, displayName]
    immutable: [type, privateInstance, dataprocServiceAccount, networkConfig, zone, cryptoKeyConfig, eventPublishConfig.topic]
    sticky: [zone]
    timeout: 90m
    not: {required: [networkConfig.privateServiceConnectConfig.networkAttachment]}
versions:
  v1:
    types:
      Instance:
        evidence: terraform google_data_fusion_instance
        immutable: [options]
        sticky: [options]
