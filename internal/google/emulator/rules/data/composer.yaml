kinds:
  environments:
    defaults: {state: RUNNING, config.softwareConfig.imageVersion: composer-3-airflow-2.10.5-build.1, config.environmentSize: ENVIRONMENT_SIZE_SMALL}
    synonyms:
      config.softwareConfig.imageVersion: {composer-2-airflow-2: composer-2.13.1-airflow-2.10.5, composer-3-airflow-2: composer-3-airflow-2.10.5-build.1}
    rises: [config.softwareConfig.imageVersion]
    needsMask: true
    maskPaths:
      - labels
      - labels.*
      - config.softwareConfig.imageVersion
      - config.softwareConfig.pypiPackages
      - config.softwareConfig.airflowConfigOverrides
      - config.softwareConfig.envVariables
      - config.softwareConfig.schedulerCount
      - config.softwareConfig.cloudDataLineageIntegration
      - config.softwareConfig.webServerPluginsMode
      - config.nodeCount
      - config.webServerNetworkAccessControl
      - config.databaseConfig.machineType
      - config.webServerConfig.machineType
      - config.maintenanceWindow
      - config.workloadsConfig
      - config.environmentSize
      - config.resilienceMode
      - config.masterAuthorizedNetworksConfig
      - config.recoveryConfig.scheduledSnapshotsConfig
      - config.dataRetentionConfig.taskLogsRetentionConfig.storageMode
      - config.dataRetentionConfig.airflowMetadataRetentionConfig
      - config.nodeConfig.composerNetworkAttachment
      - config.privateEnvironmentConfig.enablePrivateBuildsOnly
      - config.softwareConfig.pypiPackages.*
      - config.softwareConfig.airflowConfigOverrides.*
      - config.nodeConfig.network
      - config.nodeConfig.subnetwork
    updateCases:
      - when: {query.updateMask: '.*,.*'}
        except: {query.updateMask: '(labels\.[^,]+,?)+|(config\.softwareConfig\.pypiPackages\.[^,]+,?)+|(config\.softwareConfig\.airflowConfigOverrides\.[^,]+,?)+|(config\.nodeConfig\.(sub)?network,?)+'}
        refuse: A request takes one type of update.
