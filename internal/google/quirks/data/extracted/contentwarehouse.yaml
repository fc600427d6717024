types:
  SynonymSet:
    evidence: discovery projects.locations.synonymSets.patch
    update: {whole: true}
