types:
  Repository:
    - evidence: terraform google_secure_source_manager_repository
      immutable: [instance]
