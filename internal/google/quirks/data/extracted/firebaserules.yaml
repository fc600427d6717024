types:
  Release:
    evidence: discovery projects.releases.patch
    update: {paths: [rulesetName]}
