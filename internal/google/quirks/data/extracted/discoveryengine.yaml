types:
  CollectionDataStore:
    evidence: terraform google_discovery_engine_data_store
    immutable: [solutionTypes]
  CollectionSchema:
    evidence: terraform google_discovery_engine_schema
    immutable: [jsonSchema]
  DataStore:
    evidence: terraform google_discovery_engine_data_store
    immutable: [solutionTypes]
  Engine:
    evidence: terraform google_discovery_engine_chat_engine
    immutable: [industryVertical, chatEngineConfig.dialogflowAgentToLink, chatEngineConfig.allowCrossRegion, commonConfig]
    also:
      - evidence: terraform google_discovery_engine_recommendation_engine
        not:
          required: [mediaRecommendationEngineConfig.type, mediaRecommendationEngineConfig.optimizationObjectiveConfig.targetField,
            mediaRecommendationEngineConfig.optimizationObjectiveConfig.targetFieldValueFloat]
  Schema:
    evidence: terraform google_discovery_engine_schema
    immutable: [jsonSchema]
