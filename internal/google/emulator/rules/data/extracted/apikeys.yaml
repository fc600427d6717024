types:
  Key:
    - evidence: discovery projects.locations.keys.patch
      maskPaths: [annotations, displayName, etag, restrictions]
