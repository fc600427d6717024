types:
  Dataset:
    - evidence: discovery projects.locations.datasets.patch
      maskPaths: [description, displayName, etag, labels]
    - evidence: terraform google_vertex_ai_dataset
      immutable: [encryptionSpec, metadataSchemaUri]
  DatasetVersion:
    - evidence: discovery projects.locations.datasets.datasetVersions.patch
      maskPaths: [displayName, etag]
  Endpoint:
    - evidence: terraform google_vertex_ai_endpoint
      exclusive: [[dedicatedEndpointEnabled, privateServiceConnectConfig], [network, privateServiceConnectConfig]]
      immutable: [encryptionSpec, network, privateServiceConnectConfig.enablePrivateServiceConnect]
  EntityType:
    - evidence: discovery projects.locations.featurestores.entityTypes.patch
      maskPaths: [description, etag, labels, monitoringConfig.categoricalThresholdConfig.value,
        monitoringConfig.importFeaturesAnalysis.anomalyDetectionBaseline, monitoringConfig.importFeaturesAnalysis.state,
        monitoringConfig.numericalThresholdConfig.value, monitoringConfig.snapshotAnalysis.disabled,
        monitoringConfig.snapshotAnalysis.monitoringIntervalDays, monitoringConfig.snapshotAnalysis.stalenessDays, offlineStorageTtlDays]
  FeatureGroup:
    - evidence: discovery projects.locations.featureGroups.patch
      maskPaths: [bigQuery, bigQuery.entityIdColumns, description, etag, labels, serviceAgentType]
  FeatureGroupFeature:
    - evidence: discovery projects.locations.featureGroups.features.patch
      maskPaths: [description, disableMonitoring, etag, labels, pointOfContact]
  FeatureMonitor:
    - evidence: discovery projects.locations.featureGroups.featureMonitors.patch
      maskPaths: [description, etag, featureSelectionConfig, labels, scheduleConfig]
  FeatureOnlineStore:
    - evidence: discovery projects.locations.featureOnlineStores.patch
      maskPaths: [bigtable, bigtable.autoScaling, etag, labels]
    - evidence: terraform google_vertex_ai_feature_online_store
      exclusive: [[bigtable, optimized]]
  FeatureStoreFeature:
    - evidence: discovery projects.locations.featurestores.entityTypes.features.patch
      maskPaths: [description, disableMonitoring, etag, labels, pointOfContact]
  FeatureView:
    - evidence: discovery projects.locations.featureOnlineStores.featureViews.patch
      maskPaths: [bigQuerySource, bigQuerySource.entityIdColumns, bigQuerySource.uri, etag, featureRegistrySource,
        featureRegistrySource.featureGroups, labels, optimizedConfig.automaticResources, serviceAgentType, syncConfig, syncConfig.cron]
    - evidence: terraform google_vertex_ai_feature_online_store_featureview
      exclusive: [[bigQuerySource, featureRegistrySource], [syncConfig.continuous, syncConfig.cron]]
  Featurestore:
    - evidence: discovery projects.locations.featurestores.patch
      maskPaths: [etag, labels, onlineServingConfig.fixedNodeCount, onlineServingConfig.scaling, onlineStorageTtlDays]
    - evidence: terraform google_vertex_ai_featurestore
      exclusive: [[onlineServingConfig.fixedNodeCount, onlineServingConfig.scaling]]
  GlobalDataset:
    - evidence: discovery datasets.patch
      maskPaths: [description, displayName, etag, labels]
    - evidence: terraform google_vertex_ai_dataset
      immutable: [encryptionSpec, metadataSchemaUri]
  GlobalDatasetVersion:
    - evidence: discovery datasets.datasetVersions.patch
      maskPaths: [displayName, etag]
  GlobalMemory:
    - evidence: discovery reasoningEngines.memories.patch
      maskPaths: [description, displayName, fact]
  IndexEndpoint:
    - evidence: terraform google_vertex_ai_index_endpoint
      exclusive: [[network, privateServiceConnectConfig]]
      immutable: [network, privateServiceConnectConfig.enablePrivateServiceConnect, privateServiceConnectConfig.projectAllowlist,
        publicEndpointEnabled]
  IndexEndpointDeployedIndex:
    - evidence: terraform google_vertex_ai_index_endpoint_deployed_index
      immutable: [index, displayName, enableAccessLogging, deployedIndexAuthConfig.authProvider.audiences,
        deployedIndexAuthConfig.authProvider.allowedIssuers, reservedIpRanges, deploymentGroup]
  LocationRagEngineConfig:
    - evidence: terraform google_vertex_ai_rag_engine_config
      exclusive: [[ragManagedDbConfig.basic, ragManagedDbConfig.scaled, ragManagedDbConfig.unprovisioned]]
  ModelDeploymentMonitoringJob:
    - evidence: discovery projects.locations.modelDeploymentMonitoringJobs.patch
      maskPaths: [displayName, enableMonitoringPipelineLogs, labels, logTtl, loggingSamplingStrategy,
        modelDeploymentMonitoringObjectiveConfigs, modelDeploymentMonitoringScheduleConfig, modelMonitoringAlertConfig]
  NotebookExecutionJob:
    - evidence: terraform google_colab_notebook_execution
      exclusive:
        - [customEnvironmentSpec, notebookRuntimeTemplateResourceName]
        - [dataformRepositorySource, directNotebookSource, gcsNotebookSource]
        - [executionUser, serviceAccount]
  NotebookRuntimeTemplate:
    - evidence: terraform google_colab_runtime_template
      immutable: [description, dataPersistentDiskSpec, networkSpec, labels, eucConfig, networkTags]
      optional: [idleShutdownConfig.idleTimeout]
  PersistentResource:
    - evidence: terraform google_vertex_ai_persistent_resource
      immutable: [labels, network, pscInterfaceConfig.networkAttachment, resourceRuntimeSpec, reservedIpRanges]
  Schedule:
    - evidence: terraform google_colab_schedule
      exclusive:
        - [createNotebookExecutionJobRequest, createPipelineJobRequest]
        - [createNotebookExecutionJobRequest.notebookExecutionJob.customEnvironmentSpec,
          createNotebookExecutionJobRequest.notebookExecutionJob.notebookRuntimeTemplateResourceName]
        - [createNotebookExecutionJobRequest.notebookExecutionJob.dataformRepositorySource,
          createNotebookExecutionJobRequest.notebookExecutionJob.gcsNotebookSource]
        - [createNotebookExecutionJobRequest.notebookExecutionJob.executionUser,
          createNotebookExecutionJobRequest.notebookExecutionJob.serviceAccount]
      optional: [createNotebookExecutionJobRequest.parent, createPipelineJobRequest.parent]
  Tensorboard:
    - evidence: terraform google_vertex_ai_tensorboard
      immutable: [encryptionSpec]
versions:
  v1:
    types:
      GlobalReasoningEngine:
        - evidence: terraform google_vertex_ai_reasoning_engine
          exclusive: [[spec.containerSpec, spec.sourceCodeSpec], [spec.sourceCodeSpec.imageSpec, spec.sourceCodeSpec.pythonSpec]]
      NotebookExecutionJob:
        - evidence: terraform google_colab_notebook_execution
          exclusive: [[workbenchRuntime.vmImage.family, workbenchRuntime.vmImage.name]]
      NotebookRuntimeTemplate:
        - evidence: discovery projects.locations.notebookRuntimeTemplates.patch
          maskPaths: [displayName, encryptionSpec.kmsKeyName, etag, softwareConfig.colabImage.releaseName, softwareConfig.env,
            softwareConfig.postStartupScriptConfig.postStartupScript, softwareConfig.postStartupScriptConfig.postStartupScriptBehavior,
            softwareConfig.postStartupScriptConfig.postStartupScriptUrl]
      ReasoningEngine:
        - evidence: terraform google_vertex_ai_reasoning_engine
          exclusive: [[spec.containerSpec, spec.sourceCodeSpec], [spec.sourceCodeSpec.imageSpec, spec.sourceCodeSpec.pythonSpec]]
  v1beta1:
    types:
      FeatureOnlineStore:
        - evidence: terraform google_vertex_ai_feature_online_store
          exclusive: [[embeddingManagement, optimized]]
      FeatureView:
        - evidence: terraform google_vertex_ai_feature_online_store_featureview
          exclusive: [[featureRegistrySource, vectorSearchConfig]]
      Memory:
        - evidence: discovery projects.locations.reasoningEngines.memories.patch
          maskPaths: [description, displayName, fact]
