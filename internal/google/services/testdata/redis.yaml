instance:
  - declare:
      cache redis/v1:Instance: {tier: BASIC, memorySizeGb: 1, redisVersion: REDIS_6_X, reservedIpRange: 10.9.0.0/29}
  - set: {cache.connectMode: DIRECT_PEERING, cache.authorizedNetwork: default, cache.transitEncryptionMode: DISABLED}
    calls: []
  - set: {cache.redisVersion: REDIS_7_2, cache.memorySizeGb: 2, cache.authEnabled: true}
    plan: [update cache authEnabled memorySizeGb redisVersion]
    warns: cannot be undone
    calls: [instances.patch, instances.upgrade]
    holds: {cache: {redisVersion: REDIS_7_2, memorySizeGb: 2, authEnabled: true}}
  - set: {cache.redisVersion: null}
    calls: []
  # It is lower than what the instance has, although the program said nothing before.
  - set: {cache.redisVersion: REDIS_7_0}
    plan: [replace cache redisVersion]
    warns: starts empty
  - set: {cache.tier: STANDARD_HA}
    plan: [replace cache tier]
  - set: {cache.memorySizeGb: 301}
    fails: above the maximum
    calls: []
