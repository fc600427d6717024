types:
  Instance:
    - evidence: terraform google_memcache_instance
      immutable: [zones, authorizedNetwork, reservedIpRangeId]
      setters: [{method: upgrade, field: memcacheVersion}]
