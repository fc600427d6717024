types:
  AnywhereCache:
    - evidence: terraform google_storage_anywhere_cache
      immutable: [zone]
