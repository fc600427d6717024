types:
  Schema:
    - evidence: discovery projects.locations.schemas.patch
      maskPaths: [displayName, labels]
  SchemaVersion:
    - evidence: discovery projects.locations.schemas.schemaVersions.patch
      maskPaths: [displayName, labels]
