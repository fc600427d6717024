errors: both
pattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'
busy: {http: 400, status: FAILED_PRECONDITION, reason: failedPrecondition, message: "'{name}' is running an incompatible operation."}
operationTypes: {create: CREATE_CLUSTER, delete: DELETE_CLUSTER, update: UPDATE_CLUSTER}
oneAtATime: clusters
replies:
  getServerConfig: &config # the versions are made up, newest first
    defaultClusterVersion: 1.36.2-gke.100
    validMasterVersions: &versions [1.37.1-gke.100, 1.36.2-gke.100, 1.35.3-gke.100]
    validNodeVersions: *versions
    defaultImageType: COS_CONTAINERD
    validImageTypes: [COS_CONTAINERD, UBUNTU_CONTAINERD]
    channels:
      - {channel: RAPID, defaultVersion: 1.37.1-gke.100, validVersions: [1.37.1-gke.100, 1.36.2-gke.100]}
      - {channel: REGULAR, defaultVersion: 1.36.2-gke.100, validVersions: [1.36.2-gke.100, 1.35.3-gke.100]}
      - {channel: STABLE, defaultVersion: 1.35.3-gke.100, validVersions: [1.35.3-gke.100]}
  getServerconfig: *config # as it is spelled under zones
kinds:
  clusters:
    idFrom: name
    notFound: {message: 'Not found: {name}.'}
    defaults:
      network: default
      subnetwork: default
      currentMasterVersion: 1.36.2-gke.100
      endpoint: '203.0.113.{octet}'
      location: '{location}'
      masterAuth.clusterCaCertificate: '{caCertificate}'
      loggingService: logging.googleapis.com/kubernetes
      monitoringService: monitoring.googleapis.com/kubernetes
      defaultMaxPodsConstraint.maxPodsPerNode: 110
      addonsConfig.gcePersistentDiskCsiDriverConfig.enabled: true
      databaseEncryption.state: DECRYPTED
    transforms: {network: last, subnetwork: last, locations: sorted}
    children: {nodePools: nodePools}
    initial:
      currentMasterVersion: '{.initialClusterVersion}'
      networkConfig.network: '{.network|relative}'
      networkConfig.subnetwork: '{.subnetwork|relative}'
    cases:
      - defaults: # where the request had bare names
          networkConfig.network: projects/{project}/global/networks/{.network}
          networkConfig.subnetwork: projects/{project}/regions/{location|region}/subnetworks/{.subnetwork}
    synonyms:
      currentMasterVersion: {latest: 1.37.1-gke.100, '-': 1.36.2-gke.100, '1.37': 1.37.1-gke.100, '1.36': 1.36.2-gke.100, '1.35': 1.35.3-gke.100}
    rises: [currentMasterVersion]
    spawns:
      - {from: nodePools, name: '{name}/nodePools/{each.name}', free: true}
      - {unless: [nodePools], name: '{name}/nodePools/default-pool', free: true, body: {name: default-pool, initialNodeCount: '{.initialNodeCount}', config: '{.nodeConfig}'}}
    methods:
      setLegacyAbac: &abac {set: {legacyAbac.enabled: '{body.enabled}'}}
      legacyAbac: *abac
      resourceLabels: {set: {resourceLabels: '{body.resourceLabels}'}}
      update:
        only: update.*
        ignores: [update.etag]
        single: true
        together: [[update.desiredLoggingService, update.desiredMonitoringService]]
        desired: update
        merge: {addonsConfig: '{body.update.desiredAddonsConfig}'}
        update:
          autopilot.workloadPolicyConfig: '{body.update.desiredAutopilotWorkloadPolicyConfig}'
          autoscaling: '{body.update.desiredClusterAutoscaling}'
          currentMasterVersion: '{body.update.desiredMasterVersion}'
          enableK8sBetaApis: '{body.update.desiredK8sBetaApis}'
          ipAllocationPolicy.stackType: '{body.update.desiredStackType}'
          networkConfig.defaultEnablePrivateNodes: '{body.update.desiredDefaultEnablePrivateNodes}'
          networkConfig.defaultSnatStatus: '{body.update.desiredDefaultSnatStatus}'
          networkConfig.disableL4LbFirewallReconciliation: '{body.update.desiredDisableL4LbFirewallReconciliation}'
          networkConfig.dnsConfig: '{body.update.desiredDnsConfig}'
          networkConfig.enableCiliumClusterwideNetworkPolicy: '{body.update.desiredEnableCiliumClusterwideNetworkPolicy}'
          networkConfig.enableFqdnNetworkPolicy: '{body.update.desiredEnableFqdnNetworkPolicy}'
          networkConfig.enableIntraNodeVisibility: '{body.update.desiredIntraNodeVisibilityConfig.enabled}'
          networkConfig.enableL4ilbSubsetting: '{body.update.desiredL4ilbSubsettingConfig.enabled}'
          networkConfig.enableMultiNetworking: '{body.update.desiredEnableMultiNetworking}'
          networkConfig.gatewayApiConfig: '{body.update.desiredGatewayApiConfig}'
          networkConfig.inTransitEncryptionConfig: '{body.update.desiredInTransitEncryptionConfig}'
          networkConfig.networkPerformanceConfig: '{body.update.desiredNetworkPerformanceConfig}'
          networkConfig.privateIpv6GoogleAccess: '{body.update.desiredPrivateIpv6GoogleAccess}'
          networkConfig.serviceExternalIpsConfig: '{body.update.desiredServiceExternalIpsConfig}'
          nodePoolAutoConfig.networkTags: '{body.update.desiredNodePoolAutoConfigNetworkTags}'
          nodePoolAutoConfig.resourceManagerTags: '{body.update.desiredNodePoolAutoConfigResourceManagerTags}'
          nodePoolDefaults.nodeConfigDefaults.gcfsConfig: '{body.update.desiredGcfsConfig}'
          nodePoolDefaults.nodeConfigDefaults.loggingConfig: '{body.update.desiredNodePoolLoggingConfig}'
          privateClusterConfig.enablePrivateEndpoint: '{body.update.desiredEnablePrivateEndpoint}'
          privateClusterConfig.masterGlobalAccessConfig: '{body.update.desiredPrivateClusterConfig.masterGlobalAccessConfig}'
  nodePools:
    idFrom: name
    notFound: {message: 'Not found: {name}.'}
    defaults:
      config.machineType: e2-medium
      config.diskSizeGb: 100
      config.diskType: pd-balanced
      config.imageType: COS_CONTAINERD
      config.serviceAccount: default
      config.metadata.disable-legacy-endpoints: 'true'
      config.shieldedInstanceConfig: {enableIntegrityMonitoring: true}
      management: {autoRepair: true, autoUpgrade: true}
      upgradeSettings: {maxSurge: 1, strategy: SURGE}
    transforms: {config.imageType: upper, locations: sorted}
    methods:
      autoscaling: {set: {autoscaling: '{body.autoscaling}'}}
      setSize: {set: {initialNodeCount: '{body.nodeCount}'}}
      update:
        only: '*'
        ignores: [name, etag, projectId, zone, clusterId, nodePoolId]
        update:
          config.accelerators: '{body.accelerators}'
          config.confidentialNodes: '{body.confidentialNodes}'
          config.containerdConfig: '{body.containerdConfig}'
          config.diskSizeGb: '{body.diskSizeGb}'
          config.diskType: '{body.diskType}'
          config.fastSocket: '{body.fastSocket}'
          config.gcfsConfig: '{body.gcfsConfig}'
          config.gvnic: '{body.gvnic}'
          config.imageType: '{body.imageType}'
          config.kubeletConfig: '{body.kubeletConfig}'
          config.labels: '{body.labels.labels}'
          config.linuxNodeConfig: '{body.linuxNodeConfig}'
          config.loggingConfig: '{body.loggingConfig}'
          config.machineType: '{body.machineType}'
          config.resourceLabels: '{body.resourceLabels.labels}'
          config.resourceManagerTags: '{body.resourceManagerTags}'
          config.tags: '{body.tags.tags}'
          config.taints: '{body.taints.taints}'
          config.windowsNodeConfig: '{body.windowsNodeConfig}'
          config.workloadMetadataConfig: '{body.workloadMetadataConfig}'
          locations: '{body.locations}'
          maintenancePolicy: '{body.maintenancePolicy}'
          networkConfig.enablePrivateNodes: '{body.nodeNetworkConfig.enablePrivateNodes}'
          networkConfig.networkPerformanceConfig: '{body.nodeNetworkConfig.networkPerformanceConfig}'
          nodeDrainConfig: '{body.nodeDrainConfig}'
          queuedProvisioning: '{body.queuedProvisioning}'
          upgradeSettings: '{body.upgradeSettings}'
          version: '{body.nodeVersion}'
