types:
  CollectionControl:
    - evidence: terraform google_discovery_engine_control
      exclusive:
        - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
        - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
  CollectionDataStore:
    - evidence: terraform google_discovery_engine_data_store
      immutable: [solutionTypes]
  CollectionEngineControl:
    - evidence: terraform google_discovery_engine_control
      exclusive:
        - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
        - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
  CollectionSchema:
    - evidence: terraform google_discovery_engine_schema
      immutable: [jsonSchema]
  Control:
    - evidence: terraform google_discovery_engine_control
      exclusive:
        - [boostAction, filterAction, promoteAction, redirectAction, synonymsAction]
        - [boostAction.fixedBoost, boostAction.interpolationBoostSpec]
  DataStore:
    - evidence: terraform google_discovery_engine_data_store
      immutable: [solutionTypes]
  EncryptionKey:
    - evidence: terraform google_discovery_engine_cmek_config
      immutable: [kmsKey]
  Engine:
    - evidence: terraform google_discovery_engine_chat_engine
      immutable: [industryVertical, chatEngineConfig.dialogflowAgentToLink, chatEngineConfig.allowCrossRegion, commonConfig]
  Schema:
    - evidence: terraform google_discovery_engine_schema
      immutable: [jsonSchema]
