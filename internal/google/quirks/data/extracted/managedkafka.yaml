types:
  Acl:
    evidence: terraform google_managed_kafka_acl
    unordered: [aclEntries]
