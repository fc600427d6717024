types:
  Key:
    evidence: discovery projects.locations.keys.patch
    update: {paths: [annotations, displayName, restrictions]}
