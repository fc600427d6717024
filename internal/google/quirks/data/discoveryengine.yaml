all: {evidence: terraform google_discovery_engine_data_store, regionalHost: "{region}-discoveryengine"}

holdings:
  evidence: judgment model-labelled
  data: [EncryptionKey,
    Agent, AlphaEvolveExperiment, AlphaEvolveProgram, CollectionConversation, CollectionDataStore, CollectionDocument,
    CollectionEngineConversation, CollectionEngineSession, CollectionSession, Conversation, DataStore, Document, Engine,
    Evaluation, IdentityMappingStore, LicenseConfig, Notebook, SampleQuerySet, Session]
  none: [Assistant, Authorization, CannedQuery, CollectionControl, CollectionEngineControl, CollectionEngineServingConfig,
    CollectionSchema, CollectionServingConfig, CollectionTargetSite, Control, PushNotificationConfig, SampleQuery, Schema,
    ServingConfig, TargetSite]
