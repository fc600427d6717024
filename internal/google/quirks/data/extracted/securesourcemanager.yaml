types:
  Hook:
    evidence: terraform google_secure_source_manager_hook
    secret: [sensitiveQueryString]
    unread: [sensitiveQueryString]
  Instance:
    evidence: terraform google_secure_source_manager_instance
    timeout: 2h
  Repository:
    evidence: terraform google_secure_source_manager_repository
    immutable: [instance, initialConfig]
