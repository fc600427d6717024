types:
  ProcessorDefaultVersion:
    - evidence: terraform google_document_ai_processor_default_version
      immutable: [defaultProcessorVersion]
  Schema:
    - evidence: discovery projects.locations.schemas.patch
      maskPaths: [displayName, labels]
  SchemaVersion:
    - evidence: discovery projects.locations.schemas.schemaVersions.patch
      maskPaths: [displayName, labels]
