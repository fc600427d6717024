types:
  Secret:
    evidence: terraform google_secret_manager_secret
    exclusive: [[replication.automatic, replication.userManaged]]
