versions:
  v3:
    types:
      Glossary:
        - evidence: discovery projects.locations.glossaries.patch
          maskPaths: [displayName, inputConfig]
