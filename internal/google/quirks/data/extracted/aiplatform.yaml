types:
  CachedContent:
    evidence: judgment model-labelled
    secret: ["tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken"]
  Dataset:
    evidence: discovery projects.locations.datasets.patch
    update: {paths: [description, displayName, labels]}
    also:
      - evidence: terraform google_vertex_ai_dataset
        immutable: [encryptionSpec, metadataSchemaUri]
        not: {required: [encryptionSpec.kmsKeyName]}
  DatasetVersion:
    evidence: discovery projects.locations.datasets.datasetVersions.patch
    update: {paths: [displayName]}
  DeploymentResourcePool:
    evidence: terraform google_vertex_ai_deployment_resource_pool
    not: {required: [dedicatedResources]}
  Endpoint:
    evidence: terraform google_vertex_ai_endpoint
    exclusive: [[dedicatedEndpointEnabled, privateServiceConnectConfig], [network, privateServiceConnectConfig]]
    immutable: [encryptionSpec, network, privateServiceConnectConfig.enablePrivateServiceConnect]
  EntityType:
    evidence: discovery projects.locations.featurestores.entityTypes.patch
    update:
      paths: [monitoringConfig.categoricalThresholdConfig.value, monitoringConfig.importFeaturesAnalysis.anomalyDetectionBaseline,
        monitoringConfig.importFeaturesAnalysis.state, monitoringConfig.numericalThresholdConfig.value,
        monitoringConfig.snapshotAnalysis.disabled, monitoringConfig.snapshotAnalysis.monitoringIntervalDays,
        monitoringConfig.snapshotAnalysis.stalenessDays, description, labels, offlineStorageTtlDays]
  EvaluationMetric:
    evidence: terraform google_vertex_ai_evaluation_metric
    not: {required: [encryptionSpec.kmsKeyName]}
  FeatureGroup:
    evidence: discovery projects.locations.featureGroups.patch
    update: {paths: [bigQuery.entityIdColumns, bigQuery, description, labels, serviceAgentType]}
  FeatureGroupFeature:
    evidence: discovery projects.locations.featureGroups.features.patch
    update: {paths: [description, disableMonitoring, labels, pointOfContact]}
  FeatureMonitor:
    evidence: discovery projects.locations.featureGroups.featureMonitors.patch
    update: {paths: [description, featureSelectionConfig, labels, scheduleConfig]}
  FeatureOnlineStore:
    evidence: discovery projects.locations.featureOnlineStores.patch
    update: {paths: [bigtable.autoScaling, bigtable, labels]}
    also:
      - evidence: terraform google_vertex_ai_feature_online_store
        exclusive: [[bigtable, optimized]]
  FeatureStoreFeature:
    evidence: discovery projects.locations.featurestores.entityTypes.features.patch
    update: {paths: [description, disableMonitoring, labels, pointOfContact]}
  FeatureView:
    evidence: discovery projects.locations.featureOnlineStores.featureViews.patch
    update:
      paths: [bigQuerySource.entityIdColumns, bigQuerySource.uri, featureRegistrySource.featureGroups, optimizedConfig.automaticResources,
        syncConfig.cron, bigQuerySource, featureRegistrySource, labels, serviceAgentType, syncConfig]
    also:
      - evidence: terraform google_vertex_ai_feature_online_store_featureview
        exclusive: [[bigQuerySource, featureRegistrySource], [syncConfig.continuous, syncConfig.cron]]
  Featurestore:
    evidence: discovery projects.locations.featurestores.patch
    update: {paths: [onlineServingConfig.fixedNodeCount, onlineServingConfig.scaling, labels, onlineStorageTtlDays]}
    also:
      - evidence: terraform google_vertex_ai_featurestore
        exclusive: [[onlineServingConfig.fixedNodeCount, onlineServingConfig.scaling]]
  GlobalDataset:
    evidence: discovery datasets.patch
    update: {paths: [description, displayName, labels]}
    also:
      - evidence: terraform google_vertex_ai_dataset
        immutable: [encryptionSpec, metadataSchemaUri]
        not: {required: [encryptionSpec.kmsKeyName]}
  GlobalDatasetVersion:
    evidence: discovery datasets.datasetVersions.patch
    update: {paths: [displayName]}
  GlobalMemory:
    evidence: discovery reasoningEngines.memories.patch
    update: {paths: [description, displayName, fact]}
  GlobalReasoningEngine:
    evidence: terraform google_vertex_ai_reasoning_engine
    unordered: [spec.deploymentSpec.env, spec.deploymentSpec.secretEnv]
    not:
      required: ["contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].managedMemoryTopic.managedTopicEnum",
        "contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].customMemoryTopic.label",
        "contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].customMemoryTopic.description"]
  GlobalSandboxEnvironment:
    evidence: judgment model-labelled
    secret: [connectionInfo.routingToken]
  Index:
    evidence: terraform google_vertex_ai_index
    timeout: 3h
  IndexEndpoint:
    evidence: terraform google_vertex_ai_index_endpoint
    exclusive: [[network, privateServiceConnectConfig]]
    immutable: [network, privateServiceConnectConfig.enablePrivateServiceConnect, privateServiceConnectConfig.projectAllowlist,
      publicEndpointEnabled]
  IndexEndpointDeployedIndex:
    evidence: terraform google_vertex_ai_index_endpoint_deployed_index
    createOnly: [displayName]
    immutable: [index, enableAccessLogging, deployedIndexAuthConfig.authProvider.audiences,
      deployedIndexAuthConfig.authProvider.allowedIssuers, reservedIpRanges, deploymentGroup]
  LocationRagEngineConfig:
    evidence: terraform google_vertex_ai_rag_engine_config
    exclusive: [[ragManagedDbConfig.basic, ragManagedDbConfig.scaled, ragManagedDbConfig.unprovisioned]]
  MetadataStore:
    evidence: terraform google_vertex_ai_metadata_store
    not: {required: [encryptionSpec.kmsKeyName]}
  ModelDeploymentMonitoringJob:
    evidence: discovery projects.locations.modelDeploymentMonitoringJobs.patch
    update:
      paths: [displayName, enableMonitoringPipelineLogs, labels, logTtl, loggingSamplingStrategy,
        modelDeploymentMonitoringObjectiveConfigs, modelDeploymentMonitoringScheduleConfig, modelMonitoringAlertConfig]
  NotebookExecutionJob:
    evidence: terraform google_colab_notebook_execution
    exclusive:
      - [customEnvironmentSpec, notebookRuntimeTemplateResourceName]
      - [dataformRepositorySource, directNotebookSource, gcsNotebookSource]
      - [executionUser, serviceAccount]
  NotebookRuntimeTemplate:
    evidence: terraform google_colab_runtime_template
    createOnly: [description, labels]
    immutable: [dataPersistentDiskSpec, networkSpec, eucConfig, networkTags]
    sticky: [dataPersistentDiskSpec, networkSpec, labels, eucConfig]
    not: {required: [idleShutdownConfig.idleTimeout, encryptionSpec.kmsKeyName, "softwareConfig.env[*].name"]}
  PersistentResource:
    evidence: terraform google_vertex_ai_persistent_resource
    createOnly: [labels]
    immutable: ["resourcePools[*].diskSpec", "resourcePools[*].autoscalingSpec", network, pscInterfaceConfig.networkAttachment,
      "pscInterfaceConfig.dnsPeeringConfigs[*].domain", "pscInterfaceConfig.dnsPeeringConfigs[*].targetNetwork",
      "pscInterfaceConfig.dnsPeeringConfigs[*].targetProject", resourceRuntimeSpec, reservedIpRanges]
  ReasoningEngine:
    evidence: terraform google_vertex_ai_reasoning_engine
    unordered: [spec.deploymentSpec.env, spec.deploymentSpec.secretEnv]
    not:
      required: ["contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].managedMemoryTopic.managedTopicEnum",
        "contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].customMemoryTopic.label",
        "contextSpec.memoryBankConfig.customizationConfigs[*].memoryTopics[*].customMemoryTopic.description"]
  Schedule:
    evidence: terraform google_colab_schedule
    exclusive:
      - [createNotebookExecutionJobRequest, createPipelineJobRequest]
      - [createNotebookExecutionJobRequest.notebookExecutionJob.customEnvironmentSpec,
        createNotebookExecutionJobRequest.notebookExecutionJob.notebookRuntimeTemplateResourceName]
      - [createNotebookExecutionJobRequest.notebookExecutionJob.dataformRepositorySource,
        createNotebookExecutionJobRequest.notebookExecutionJob.gcsNotebookSource]
      - [createNotebookExecutionJobRequest.notebookExecutionJob.executionUser,
        createNotebookExecutionJobRequest.notebookExecutionJob.serviceAccount]
    not: {required: [createNotebookExecutionJobRequest.parent, createPipelineJobRequest.parent]}
  Tensorboard:
    evidence: terraform google_vertex_ai_tensorboard
    immutable: [encryptionSpec]
versions:
  v1:
    types:
      EvaluationItem:
        evidence: judgment model-labelled
        secret: [
          "evaluationRequest.candidateResponses[*].agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationRequest.candidateResponses[*].agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationRequest.goldenResponse.agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationRequest.goldenResponse.agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationRequest.prompt.agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationRequest.prompt.agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.candidateResponses[*].agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.candidateResponses[*].agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.goldenResponse.agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.goldenResponse.agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.prompt.agentData.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken",
          "evaluationResponse.request.prompt.agentData.turns[*].events[*].activeTools[*].retrieval.externalApi.authConfig.oidcConfig.idToken"]
      EvaluationRun:
        evidence: judgment model-labelled
        secret: ["inferenceConfigs.*.agents.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken"]
      EvaluationSet:
        evidence: judgment model-labelled
        secret: ["agentConfigs.*.tools[*].retrieval.externalApi.authConfig.oidcConfig.idToken"]
      GlobalReasoningEngine:
        evidence: terraform google_vertex_ai_reasoning_engine
        exclusive: [[spec.containerSpec, spec.sourceCodeSpec], [spec.sourceCodeSpec.imageSpec, spec.sourceCodeSpec.pythonSpec]]
        unread: [spec.sourceCodeSpec.inlineSource]
        not: {required: [spec.sourceCodeSpec.inlineSource.sourceArchive, spec.sourceCodeSpec.agentConfigSource.adkConfig]}
      NotebookExecutionJob:
        evidence: terraform google_colab_notebook_execution
        exclusive: [[workbenchRuntime.vmImage.family, workbenchRuntime.vmImage.name]]
        not: {required: [workbenchRuntime.vmImage.project]}
      NotebookRuntimeTemplate:
        evidence: discovery projects.locations.notebookRuntimeTemplates.patch
        update:
          paths: [softwareConfig.colabImage.releaseName, softwareConfig.postStartupScriptConfig.postStartupScript,
            softwareConfig.postStartupScriptConfig.postStartupScriptBehavior, softwareConfig.postStartupScriptConfig.postStartupScriptUrl,
            encryptionSpec.kmsKeyName, softwareConfig.env, displayName]
      ReasoningEngine:
        evidence: terraform google_vertex_ai_reasoning_engine
        exclusive: [[spec.containerSpec, spec.sourceCodeSpec], [spec.sourceCodeSpec.imageSpec, spec.sourceCodeSpec.pythonSpec]]
        unread: [spec.sourceCodeSpec.inlineSource]
        not: {required: [spec.sourceCodeSpec.inlineSource.sourceArchive, spec.sourceCodeSpec.agentConfigSource.adkConfig]}
      SandboxEnvironment:
        evidence: judgment model-labelled
        secret: [connectionInfo.routingToken]
  v1beta1:
    types:
      FeatureOnlineStore:
        evidence: terraform google_vertex_ai_feature_online_store
        exclusive: [[embeddingManagement, optimized]]
      FeatureView:
        evidence: terraform google_vertex_ai_feature_online_store_featureview
        exclusive: [[featureRegistrySource, vectorSearchConfig]]
      GlobalReasoningEngine:
        evidence: terraform google_vertex_ai_reasoning_engine
        not:
          required: [
            "contextSpec.memoryBankConfig.customizationConfigs[*].generateMemoriesExamples[*].conversationSource.events[*].content.parts[*].functionCall.name"]
      Memory:
        evidence: discovery projects.locations.reasoningEngines.memories.patch
        update: {paths: [description, displayName, fact]}
      NotebookRuntimeTemplate:
        evidence: terraform google_colab_runtime_template
        update:
          deep: [encryptionSpec.kmsKeyName, softwareConfig.env, softwareConfig.postStartupScriptConfig.postStartupScript,
            softwareConfig.postStartupScriptConfig.postStartupScriptUrl, softwareConfig.postStartupScriptConfig.postStartupScriptBehavior,
            softwareConfig.colabImage.releaseName]
      ReasoningEngine:
        evidence: terraform google_vertex_ai_reasoning_engine
        not:
          required: [
            "contextSpec.memoryBankConfig.customizationConfigs[*].generateMemoriesExamples[*].conversationSource.events[*].content.parts[*].functionCall.name"]
