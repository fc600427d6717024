types:
  Schema:
    evidence: discovery projects.locations.schemas.patch
    update: {paths: [displayName, labels]}
    also:
      - evidence: terraform google_document_ai_schema
        not: {required: [displayName]}
  SchemaVersion:
    evidence: discovery projects.locations.schemas.schemaVersions.patch
    update: {paths: [displayName, labels]}
