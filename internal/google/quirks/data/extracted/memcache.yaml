types:
  Instance:
    evidence: terraform google_memcache_instance
    immutable: [zones, authorizedNetwork, reservedIpRangeId]
    setters: [{method: upgrade, sets: [{path: memcacheVersion, as: memcacheVersion}]}]
    sticky: [zones, authorizedNetwork]
    unordered: [zones]
