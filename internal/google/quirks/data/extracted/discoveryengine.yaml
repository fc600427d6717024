types:
  CollectionControl:
    evidence: terraform google_discovery_engine_control
    exclusive:
      - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
      - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
    update:
      deep: [boostAction.boost, boostAction.filter, boostAction.fixedBoost, boostAction.interpolationBoostSpec, filterAction.filter,
        redirectAction.redirectUri, synonymsAction.synonyms]
  CollectionDataStore:
    evidence: terraform google_discovery_engine_data_store
    immutable: [solutionTypes]
    outputOnly: [documentProcessingConfig.name]
  CollectionEngineControl:
    evidence: terraform google_discovery_engine_control
    exclusive:
      - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
      - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
    update:
      deep: [boostAction.boost, boostAction.filter, boostAction.fixedBoost, boostAction.interpolationBoostSpec, filterAction.filter,
        redirectAction.redirectUri, synonymsAction.synonyms]
  CollectionSchema:
    evidence: terraform google_discovery_engine_schema
    immutable: [jsonSchema]
  CollectionTargetSite:
    evidence: terraform google_discovery_engine_target_site
    timeout: 8h
  Control:
    evidence: terraform google_discovery_engine_control
    exclusive:
      - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
      - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
    update:
      deep: [boostAction.boost, boostAction.filter, boostAction.fixedBoost, boostAction.interpolationBoostSpec, filterAction.filter,
        redirectAction.redirectUri, synonymsAction.synonyms]
  DataStore:
    evidence: terraform google_discovery_engine_data_store
    immutable: [solutionTypes]
    outputOnly: [documentProcessingConfig.name]
  EncryptionKey:
    evidence: terraform google_discovery_engine_cmek_config
    immutable: [kmsKey]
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
  TargetSite:
    evidence: terraform google_discovery_engine_target_site
    timeout: 8h
