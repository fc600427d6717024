types:
  SynonymSet:
    - evidence: discovery projects.locations.synonymSets.patch
      wholePatch: true
