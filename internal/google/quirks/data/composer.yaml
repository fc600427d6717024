types:
  Environment:
    evidence: terraform google_composer_environment
    replace:
      - config.nodeConfig.location
      - config.nodeConfig.machineType
      - config.nodeConfig.diskSizeGb
      - config.nodeConfig.oauthScopes
      - config.nodeConfig.serviceAccount
      - config.nodeConfig.enableIpMasqAgent
      - config.nodeConfig.tags
      - config.nodeConfig.ipAllocationPolicy
      - config.nodeConfig.composerInternalIpv4CidrBlock
      - config.softwareConfig.pythonVersion
      - config.databaseConfig.zone
      - config.encryptionConfig
      - storageConfig.bucket
    unordered: [config.nodeConfig.oauthScopes, config.nodeConfig.tags, config.webServerNetworkAccessControl.allowedIpRanges]
    sticky: [config.softwareConfig.imageVersion, config.environmentSize, config.workloadsConfig, config.nodeConfig.serviceAccount, storageConfig]
    # A call takes one kind of change.
    update: {paths: [labels]}
    setters:
      - {method: patch, sets: [{path: config.softwareConfig.imageVersion, as: config.softwareConfig.imageVersion}]}
      - {method: patch, sets: [{path: config.softwareConfig.pypiPackages, as: config.softwareConfig.pypiPackages}]}
      - {method: patch, sets: [{path: config.softwareConfig.airflowConfigOverrides, as: config.softwareConfig.airflowConfigOverrides}]}
      - {method: patch, sets: [{path: config.softwareConfig.envVariables, as: config.softwareConfig.envVariables}]}
      - {method: patch, sets: [{path: config.softwareConfig.schedulerCount, as: config.softwareConfig.schedulerCount}]}
      - {method: patch, sets: [{path: config.softwareConfig.cloudDataLineageIntegration, as: config.softwareConfig.cloudDataLineageIntegration}]}
      - {method: patch, sets: [{path: config.softwareConfig.webServerPluginsMode, as: config.softwareConfig.webServerPluginsMode}]}
      - {method: patch, sets: [{path: config.nodeCount, as: config.nodeCount}]}
      - {method: patch, sets: [{path: config.webServerNetworkAccessControl, as: config.webServerNetworkAccessControl}]}
      - {method: patch, sets: [{path: config.databaseConfig.machineType, as: config.databaseConfig.machineType}]}
      - {method: patch, sets: [{path: config.webServerConfig.machineType, as: config.webServerConfig.machineType}]}
      - {method: patch, sets: [{path: config.maintenanceWindow, as: config.maintenanceWindow}]}
      - {method: patch, sets: [{path: config.workloadsConfig, as: config.workloadsConfig}]}
      - {method: patch, sets: [{path: config.environmentSize, as: config.environmentSize}]}
      - {method: patch, sets: [{path: config.resilienceMode, as: config.resilienceMode}]}
      - {method: patch, sets: [{path: config.masterAuthorizedNetworksConfig, as: config.masterAuthorizedNetworksConfig}]}
      - {method: patch, sets: [{path: config.recoveryConfig.scheduledSnapshotsConfig, as: config.recoveryConfig.scheduledSnapshotsConfig}]}
      - {method: patch, sets: [{path: config.dataRetentionConfig.taskLogsRetentionConfig.storageMode, as: config.dataRetentionConfig.taskLogsRetentionConfig.storageMode}]}
      - {method: patch, sets: [{path: config.dataRetentionConfig.airflowMetadataRetentionConfig, as: config.dataRetentionConfig.airflowMetadataRetentionConfig}]}
      - {method: patch, sets: [{path: config.nodeConfig.composerNetworkAttachment, as: config.nodeConfig.composerNetworkAttachment}]}
      - {method: patch, sets: [{path: config.privateEnvironmentConfig.enablePrivateBuildsOnly, as: config.privateEnvironmentConfig.enablePrivateBuildsOnly}]}
      - method: patch
        sets:
          - {path: config.nodeConfig.network, as: config.nodeConfig.network}
          - {path: config.nodeConfig.subnetwork, as: config.nodeConfig.subnetwork}
    also:
      - evidence: judgment
        replaceWarning: the Airflow database, with its connections and the history of runs, is deleted with the environment
        limits: {within: environments}
        wait: {path: state, until: [RUNNING, HIBERNATED], failed: [ERROR]}
        fields:
          # An alias such as composer-2-airflow-2 reads as a whole version.
          - {path: config.softwareConfig.imageVersion, form: version, shrink: refuse, grows: true, warning: an upgrade cannot be undone}
          - {path: config.nodeCount, min: 3}

collections:
  projects.locations.environments.userWorkloadsConfigMaps: {evidence: judgment, id: fullName}
  projects.locations.environments.userWorkloadsSecrets: {evidence: judgment, id: fullName}

objects:
  UserWorkloadsSecret: {evidence: judgment, secret: [data]}

holdings:
  evidence: judgment model-labelled
  data: [Environment]
  none: [UserWorkloadsConfigMap, UserWorkloadsSecret]
