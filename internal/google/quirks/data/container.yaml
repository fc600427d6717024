types:
  Cluster: &cluster
    evidence: judgment
    # Address ranges are not listed, since one that is given as /20 reads as a whole range,
    # and no cluster should be lost over that. A change to one is refused.
    replace:
      - network
      - subnetwork
      - autopilot.enabled
      - enableKubernetesAlpha
      - confidentialNodes.enabled
      - defaultMaxPodsConstraint.maxPodsPerNode
      - networkConfig.datapathProvider
    replaceWarning: every workload and Kubernetes object in the cluster is deleted with it, as are its node pools; the new cluster has another endpoint
    limits: {within: clusters}
    retry: &busy [{status: 400, message: incompatible operation}]
    echoed: [resourceLabels]
    stable: [location, endpoint]
    bound: [network, subnetwork]
    # The service fills these in, so a program may stop spelling them out.
    sticky: [subnetwork, clusterIpv4Cidr, ipAllocationPolicy, defaultMaxPodsConstraint, networkConfig.datapathProvider, locations, initialClusterVersion, initialNodeCount]
    # These say how the cluster starts. A read shows the version that was picked, and the pools as they are now.
    unread: [initialClusterVersion, nodeConfig, nodePools]
    unordered:
      - locations
      - loggingConfig.componentConfig.enableComponents
      - monitoringConfig.componentConfig.enableComponents
      - masterAuthorizedNetworksConfig.cidrBlocks
      - controlPlaneEndpointsConfig.ipEndpointsConfig.authorizedNetworksConfig.cidrBlocks
      - autoscaling.autoprovisioningLocations
      - autoscaling.resourceLimits
    fields:
      - {path: network, names: global/networks, assumed: default}
      - {path: subnetwork, assumed: default}
      - {path: defaultMaxPodsConstraint.maxPodsPerNode, assumed: "110"}
      - {path: networkConfig.datapathProvider, assumed: LEGACY_DATAPATH, synonyms: [[LEGACY_DATAPATH, DATAPATH_PROVIDER_UNSPECIFIED]]}
      - {path: loggingService, assumed: logging.googleapis.com/kubernetes}
      - {path: monitoringService, assumed: monitoring.googleapis.com/kubernetes}
    # An update takes one change a call.
    setters:
      - method: update
        sets: [{path: loggingService, as: update.desiredLoggingService}, {path: monitoringService, as: update.desiredMonitoringService}]
      - {method: update, sets: [{path: addonsConfig, as: update.desiredAddonsConfig}]}
      - {method: update, sets: [{path: anonymousAuthenticationConfig, as: update.desiredAnonymousAuthenticationConfig}]}
      - {method: update, sets: [{path: authenticatorGroupsConfig, as: update.desiredAuthenticatorGroupsConfig}]}
      - {method: update, sets: [{path: binaryAuthorization, as: update.desiredBinaryAuthorization}]}
      - {method: update, sets: [{path: compliancePostureConfig, as: update.desiredCompliancePostureConfig}]}
      - {method: update, sets: [{path: controlPlaneEndpointsConfig, as: update.desiredControlPlaneEndpointsConfig}]}
      - {method: update, sets: [{path: costManagementConfig, as: update.desiredCostManagementConfig}]}
      - {method: update, sets: [{path: databaseEncryption, as: update.desiredDatabaseEncryption}]}
      - {method: update, sets: [{path: fleet, as: update.desiredFleet}]}
      - {method: update, sets: [{path: identityServiceConfig, as: update.desiredIdentityServiceConfig}]}
      - {method: update, sets: [{path: locations, as: update.desiredLocations}]}
      - {method: update, sets: [{path: loggingConfig, as: update.desiredLoggingConfig}]}
      - {method: update, sets: [{path: masterAuthorizedNetworksConfig, as: update.desiredMasterAuthorizedNetworksConfig}]}
      - {method: update, sets: [{path: meshCertificates, as: update.desiredMeshCertificates}]}
      - {method: update, sets: [{path: monitoringConfig, as: update.desiredMonitoringConfig}]}
      - {method: update, sets: [{path: notificationConfig, as: update.desiredNotificationConfig}]}
      - {method: update, sets: [{path: podAutoscaling, as: update.desiredPodAutoscaling}]}
      - {method: update, sets: [{path: rbacBindingConfig, as: update.desiredRbacBindingConfig}]}
      - {method: update, sets: [{path: releaseChannel, as: update.desiredReleaseChannel}]}
      - {method: update, sets: [{path: resourceUsageExportConfig, as: update.desiredResourceUsageExportConfig}]}
      - {method: update, sets: [{path: secretManagerConfig, as: update.desiredSecretManagerConfig}]}
      - {method: update, sets: [{path: secretSyncConfig, as: update.desiredSecretSyncConfig}]}
      - {method: update, sets: [{path: securityPostureConfig, as: update.desiredSecurityPostureConfig}]}
      - {method: update, sets: [{path: shieldedNodes, as: update.desiredShieldedNodes}]}
      - {method: update, sets: [{path: verticalPodAutoscaling, as: update.desiredVerticalPodAutoscaling}]}
      - {method: update, sets: [{path: workloadIdentityConfig, as: update.desiredWorkloadIdentityConfig}]}
      - {method: update, sets: [{path: networkConfig.defaultEnablePrivateNodes, as: update.desiredDefaultEnablePrivateNodes}]}
      - {method: update, sets: [{path: networkConfig.defaultSnatStatus, as: update.desiredDefaultSnatStatus}]}
      - {method: update, sets: [{path: networkConfig.disableL4LbFirewallReconciliation, as: update.desiredDisableL4LbFirewallReconciliation}]}
      - {method: update, sets: [{path: networkConfig.dnsConfig, as: update.desiredDnsConfig}]}
      - {method: update, sets: [{path: networkConfig.enableCiliumClusterwideNetworkPolicy, as: update.desiredEnableCiliumClusterwideNetworkPolicy}]}
      - {method: update, sets: [{path: networkConfig.enableFqdnNetworkPolicy, as: update.desiredEnableFqdnNetworkPolicy}]}
      - {method: update, sets: [{path: networkConfig.enableMultiNetworking, as: update.desiredEnableMultiNetworking}]}
      - {method: update, sets: [{path: networkConfig.gatewayApiConfig, as: update.desiredGatewayApiConfig}]}
      - {method: update, sets: [{path: networkConfig.inTransitEncryptionConfig, as: update.desiredInTransitEncryptionConfig}]}
      - {method: update, sets: [{path: networkConfig.networkPerformanceConfig, as: update.desiredNetworkPerformanceConfig}]}
      - {method: update, sets: [{path: networkConfig.privateIpv6GoogleAccess, as: update.desiredPrivateIpv6GoogleAccess}]}
      - {method: update, sets: [{path: networkConfig.serviceExternalIpsConfig, as: update.desiredServiceExternalIpsConfig}]}
      - {method: update, sets: [{path: networkConfig.enableIntraNodeVisibility, as: update.desiredIntraNodeVisibilityConfig.enabled}]}
      - {method: update, sets: [{path: networkConfig.enableL4ilbSubsetting, as: update.desiredL4ilbSubsettingConfig.enabled}]}
      - {method: update, sets: [{path: autoscaling, as: update.desiredClusterAutoscaling}]}
      - {method: update, sets: [{path: autopilot.workloadPolicyConfig, as: update.desiredAutopilotWorkloadPolicyConfig}]}
      - {method: update, sets: [{path: enableK8sBetaApis, as: update.desiredK8sBetaApis}]}
      - {method: update, sets: [{path: ipAllocationPolicy.stackType, as: update.desiredStackType}]}
      - {method: update, sets: [{path: nodePoolAutoConfig.networkTags, as: update.desiredNodePoolAutoConfigNetworkTags}]}
      - {method: update, sets: [{path: nodePoolAutoConfig.resourceManagerTags, as: update.desiredNodePoolAutoConfigResourceManagerTags}]}
      - {method: update, sets: [{path: nodePoolDefaults.nodeConfigDefaults.gcfsConfig, as: update.desiredGcfsConfig}]}
      - {method: update, sets: [{path: nodePoolDefaults.nodeConfigDefaults.loggingConfig, as: update.desiredNodePoolLoggingConfig}]}
      - {method: update, sets: [{path: privateClusterConfig.enablePrivateEndpoint, as: update.desiredEnablePrivateEndpoint}]}
      - {method: update, sets: [{path: privateClusterConfig.masterGlobalAccessConfig, as: update.desiredPrivateClusterConfig.masterGlobalAccessConfig}]}
      - {method: setMaintenancePolicy, sets: [{path: maintenancePolicy, as: maintenancePolicy}]}
      - {method: setNetworkPolicy, sets: [{path: networkPolicy, as: networkPolicy}]}
    also:
      - evidence: terraform google_container_cluster
        wait: {path: status, until: [RUNNING, DEGRADED], failed: [ERROR], reason: conditions}
        drops: [{argument: removeDefaultNodePool, collection: nodePools, name: default-pool}]
        # The version is a minimum, since GKE upgrades the control plane by itself too.
        setters: [{method: update, sets: [{path: initialClusterVersion, as: update.desiredMasterVersion}]}]
        fields:
          - path: initialClusterVersion
            shownAs: currentMasterVersion
            form: version
            shrink: refuse
            grows: true
            warning: the control plane is upgraded, which cannot be undone; a zonal one is away for some minutes
  NodePool: &pool
    evidence: judgment
    replace:
      - config.advancedMachineFeatures
      - config.bootDiskKmsKey
      - config.enableConfidentialStorage
      - config.ephemeralStorageLocalSsdConfig
      - config.localNvmeSsdBlockConfig
      - config.localSsdCount
      - config.metadata
      - config.minCpuPlatform
      - config.nodeGroup
      - config.oauthScopes
      - config.preemptible
      - config.reservationAffinity
      - config.sandboxConfig
      - config.secondaryBootDisks
      - config.serviceAccount
      - config.shieldedInstanceConfig
      - config.soleTenantConfig
      - config.spot
      - maxPodsConstraint
      - networkConfig.additionalNodeNetworkConfigs
      - networkConfig.additionalPodNetworkConfigs
      - networkConfig.createPodRange
      - networkConfig.podIpv4CidrBlock
      - networkConfig.podRange
      - placementPolicy
    replaceWarning: the old pool's nodes are drained and deleted, with whatever is on their local disks
    limits: {within: clusters}
    retry: *busy
    sticky:
      - config.diskSizeGb
      - config.diskType
      - config.metadata.disable-legacy-endpoints
      - config.oauthScopes
      - config.shieldedInstanceConfig
      - locations
      - maxPodsConstraint
      - networkConfig.podIpv4CidrBlock
      - networkConfig.podRange
      - version
    echoed: [config.labels]
    caseless: [config.imageType]
    unordered: [locations, config.oauthScopes, config.tags, config.taints]
    fields:
      - {path: initialNodeCount, min: 0}
      - {path: config.serviceAccount, assumed: default}
      - {path: config.machineType, assumed: e2-medium, warning: &recreates the pool's nodes are made anew}
      - {path: config.imageType, assumed: COS_CONTAINERD, warning: *recreates}
      - {path: config.diskSizeGb, warning: *recreates}
      - {path: config.diskType, warning: *recreates}
      - {path: version, warning: *recreates, form: version, growsIf: management.autoUpgrade}
    wait: {path: status, until: [RUNNING, RUNNING_WITH_ERROR], failed: [ERROR], reason: conditions}
    setters:
      - {method: setManagement, sets: [{path: management, as: management}]}
      - {method: setSize, sets: [{path: initialNodeCount, as: nodeCount}]}
      - {method: update, sets: [{path: locations, as: locations}]}
      - {method: update, sets: [{path: upgradeSettings, as: upgradeSettings}]}
      - {method: update, sets: [{path: nodeDrainConfig, as: nodeDrainConfig}]}
      - {method: update, sets: [{path: maintenancePolicy, as: maintenancePolicy}]}
      - {method: update, sets: [{path: queuedProvisioning, as: queuedProvisioning}]}
      - {method: update, sets: [{path: version, as: nodeVersion}]}
      - method: update # together, so that the nodes are made anew only once
        sets: [{path: config.machineType, as: machineType}, {path: config.diskType, as: diskType}, {path: config.diskSizeGb, as: diskSizeGb}]
      - {method: update, sets: [{path: config.containerdConfig, as: containerdConfig}]}
      - {method: update, sets: [{path: config.fastSocket, as: fastSocket}]}
      - {method: update, sets: [{path: config.gcfsConfig, as: gcfsConfig}]}
      - {method: update, sets: [{path: config.gvnic, as: gvnic}]}
      - {method: update, sets: [{path: config.imageType, as: imageType}]}
      - {method: update, sets: [{path: config.kubeletConfig, as: kubeletConfig}]}
      - {method: update, sets: [{path: config.linuxNodeConfig, as: linuxNodeConfig}]}
      - {method: update, sets: [{path: config.loggingConfig, as: loggingConfig}]}
      - {method: update, sets: [{path: config.resourceManagerTags, as: resourceManagerTags}]}
      - {method: update, sets: [{path: config.windowsNodeConfig, as: windowsNodeConfig}]}
      - {method: update, sets: [{path: config.workloadMetadataConfig, as: workloadMetadataConfig}]}
      - {method: update, sets: [{path: config.confidentialNodes, as: confidentialNodes}]}
      - {method: update, sets: [{path: config.labels, as: labels.labels}]}
      - {method: update, sets: [{path: config.resourceLabels, as: resourceLabels.labels}]}
      - {method: update, sets: [{path: config.tags, as: tags.tags}]}
      - {method: update, sets: [{path: config.taints, as: taints.taints}]}
      - {method: update, sets: [{path: networkConfig.enablePrivateNodes, as: nodeNetworkConfig.enablePrivateNodes}]}
      - {method: update, sets: [{path: networkConfig.networkPerformanceConfig, as: nodeNetworkConfig.networkPerformanceConfig}]}
  ZoneCluster: *cluster
  ZoneNodePool: *pool

# The older collections under zones spell three methods in their own way.
versions:
  v1: &spellings
    types:
      Cluster:
        evidence: judgment
        setters:
          - {method: setResourceLabels, sets: &labels [{path: resourceLabels, as: resourceLabels}]}
          - {method: setLegacyAbac, sets: &abac [{path: legacyAbac.enabled, as: enabled}]}
      ZoneCluster:
        evidence: judgment
        setters: [{method: resourceLabels, sets: *labels}, {method: legacyAbac, sets: *abac}]
      NodePool:
        evidence: judgment
        setters: [{method: setAutoscaling, sets: &autoscaling [{path: autoscaling, as: autoscaling}]}]
      ZoneNodePool:
        evidence: judgment
        setters: [{method: autoscaling, sets: *autoscaling}]
  v1beta1: *spellings

collections:
  projects.locations.clusters: {evidence: judgment, id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.locations.clusters.nodePools: {evidence: judgment, id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.zones.clusters: {evidence: judgment, id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}
  projects.zones.clusters.nodePools: {evidence: judgment, id: body, idPattern: '[a-z](?:[-a-z0-9]{0,38}[a-z0-9])?'}

objects:
  Cluster: {evidence: judgment, outputOnly: [conditions]}
  MaintenancePolicy: {evidence: judgment, lock: [resourceVersion]}
  UpdateNodePoolRequest: {evidence: judgment, not: {required: [imageType, nodeVersion]}}

holdings:
  evidence: judgment model-labelled
  data: [Cluster, ZoneCluster]
  none: [NodePool, ZoneNodePool]
