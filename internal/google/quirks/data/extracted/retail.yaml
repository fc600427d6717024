types:
  Model:
    evidence: discovery projects.locations.catalogs.models.patch
    update: {paths: [filteringOption, periodicTuningState]}
