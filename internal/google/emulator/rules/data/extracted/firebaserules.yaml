types:
  Release:
    - evidence: discovery projects.releases.patch
      maskPaths: [rulesetName]
