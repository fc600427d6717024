versions:
  v2:
    types:
      Node:
        evidence: discovery projects.locations.nodes.patch
        update: {paths: [networkConfig.enableExternalIps, description, labels, metadata, tags]}
        also:
          - evidence: terraform google_tpu_v2_vm
            exclusive: [[networkConfig, networkConfigs]]
            immutable: [runtimeVersion, acceleratorType, cidrBlock, networkConfig.network, networkConfig.subnetwork,
              networkConfig.canIpForward, networkConfig.queueCount, networkConfigs, serviceAccount, schedulingConfig,
              shieldedInstanceConfig, acceleratorConfig]
            sticky: [acceleratorType, cidrBlock, networkConfig.network, networkConfig.subnetwork, serviceAccount, acceleratorConfig]
  v2alpha1:
    types:
      Node:
        evidence: discovery projects.locations.nodes.patch
        update: {paths: [networkConfig.enableExternalIps, description, labels, metadata, tags]}
        also:
          - evidence: terraform google_tpu_v2_vm
            exclusive: [[networkConfig, networkConfigs]]
            immutable: [runtimeVersion, acceleratorType, cidrBlock, networkConfig.network, networkConfig.subnetwork,
              networkConfig.canIpForward, networkConfig.queueCount, networkConfigs, serviceAccount, schedulingConfig,
              shieldedInstanceConfig, acceleratorConfig]
            sticky: [acceleratorType, cidrBlock, networkConfig.network, networkConfig.subnetwork, serviceAccount, acceleratorConfig]
