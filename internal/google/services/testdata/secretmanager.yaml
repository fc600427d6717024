secret:
  - declare:
      rotations pubsub/v1:Topic: {}
      token secretmanager/v1:Secret:
        replication: {automatic: {}}
        labels: {team: web}
        ttl: 86400s
        topics: [{name: "${rotations.name}"}]
        rotation: {nextRotationTime: "2100-01-01T01:00:00+01:00", rotationPeriod: 3600s}
    calls: [topics.create, secrets.create]
    holds: {token: {expireTime: "*Z", ttl: null}}
  - set: {token.labels.team: api, token.annotations: {owner: someone}, token.rotation.rotationPeriod: 7200s}
    plan: [update token annotations.owner labels.team rotation.rotationPeriod]
    calls: [secrets.patch]
    holds: {token: {labels: {team: api}, annotations: {owner: someone}, rotation: {rotationPeriod: 7200s}}}
  - set: {token.ttl: 172800s}
    plan: [update token ttl]
    calls: [secrets.patch]
  - set: {token.ttl: null}
    plan: [update token ttl]
    holds: {token: {expireTime: null}}
  - set: {token.expireTime: "2100-01-01T00:00:00Z"}
    plan: [update token expireTime]
    holds: {token: {expireTime: "2100-01-01T00:00:00Z"}}
  - set: {token.replication.automatic.customerManagedEncryption.kmsKeyName: &key projects/demo/locations/global/keyRings/r/cryptoKeys/k}
    plan: [update token replication.automatic.customerManagedEncryption]
    calls: [secrets.patch]
    holds: {token: {replication: {automatic: {customerManagedEncryption: {kmsKeyName: *key}}}}}
  - drift: {token: {labels.team: other}}
    plan: [update token labels.team]
    holds: {token: {labels: {team: api}}}
  - set: {token.tags: {123/env: prod}}
    fails: tags
    calls: []
  - set: {token.replication: {userManaged: {replicas: [{location: us-east1}, {location: us-west1}]}}}
    plan: [replace token replication.userManaged.replicas]
    warns: every version
    calls: [secrets.create, secrets.delete]
  - set: {token.replication.userManaged.replicas: [{location: us-west1}, {location: us-east1}]}
    calls: []
  - set: {token.replication.userManaged.replicas: [{location: us-west1}]}
    plan: [replace token replication.userManaged.replicas]

regional secret:
  - declare:
      local secretmanager/v1:RegionalSecret: {secretId: DB_PASSWORD, versionDestroyTtl: 86400s}
  - set: {local.versionDestroyTtl: null}
    plan: [update local versionDestroyTtl]
    holds: {local: {versionDestroyTtl: null}}
  - set: {local.location: europe-west1}
    plan: [replace local location]
    warns: every version
