types:
  Model:
    - evidence: discovery projects.locations.catalogs.models.patch
      maskPaths: [filteringOption, periodicTuningState]
