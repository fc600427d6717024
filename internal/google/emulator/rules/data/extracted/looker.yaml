types:
  Instance:
    - evidence: terraform google_looker_instance
      immutable: [platformEdition]
