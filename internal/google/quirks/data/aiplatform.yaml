all: {evidence: discovery its list of endpoints, regionalHost: "{region}-aiplatform"}

collections:
  projects.locations.featureGroups.features: {evidence: judgment, name: FeatureGroupFeature}
  projects.locations.featurestores.entityTypes.features: {evidence: judgment, name: FeatureStoreFeature}

holdings:
  evidence: judgment model-labelled
  data: [Agent, Artifact, Context, DataLabelingJob, Dataset, DatasetVersion, EntityType, EvaluationItem, EvaluationRun,
    EvaluationSet, ExampleStore, Execution, Experiment, FeatureGroup, FeatureGroupFeature, FeatureMonitorJob, FeatureOnlineStore,
    FeatureStoreFeature, FeatureView, Featurestore, GlobalDataset, GlobalDatasetVersion, GlobalMemory, GlobalReasoningEngine,
    GlobalSandboxEnvironment, GlobalSession, HyperparameterTuningJob, Index, InteractionsHttp, Memory, MetadataStore,
    ModelDeploymentMonitoringJob, ModelMonitor, ModelMonitoringJob, NasJob, PersistentResource, PipelineJob, RagCorpus,
    ReasoningEngine, ReasoningEngineMemory, Run, SandboxEnvironment, Session, SpecialistPool, Study, Tensorboard, TimeSeries,
    TrainingPipeline, Trial, TuningJob]
  none: [IndexEndpointDeployedIndex,
    AgentAnomalyDetectionScope, BatchPredictionJob, CachedContent, CustomJob, DeploymentResourcePool, Endpoint,
    EvaluationMetric, FeatureMonitor, GlobalBatchPredictionJob, GlobalSandboxEnvironmentTemplate, IndexEndpoint, MetadataSchema,
    NotebookExecutionJob, NotebookRuntimeTemplate, OnlineEvaluator, SandboxEnvironmentTemplate, Schedule,
    SemanticGovernancePolicy, ServingProfile]

types:
  # The tier that was found may be the unprovisioned one, which deletes every corpus.
  LocationRagEngineConfig: {evidence: discovery RagManagedDbConfig.unprovisioned, forget: true}
