projectName: true
kinds:
  secrets:
    pattern: '[-\w]{1,255}'
    notFound: {message: 'Secret [{name}] not found.'}
    computed: {expireTime: '{.ttl|fromNow}'}
    cases:
      - when: {name: 'projects/[^/]+/secrets/[^/]+'}
        required: [replication]
      - when: {rotation: ''}
        required: [topics]
      - when: {rotation.rotationPeriod: ''}
        required: [rotation.nextRotationTime]
    immutable: [replication.userManaged.replicas.*.location]
    exclusive: [[ttl, expireTime], [replication.automatic, replication.userManaged]]
    needsMask: true
    methods:
      addVersion: {behaviour: addVersion}
  versions:
    methods:
      access: {behaviour: accessVersion}
      get: {behaviour: getVersion}
      enable: {from: &alive {state: ENABLED|DISABLED}, set: {state: ENABLED}}
      disable: {from: *alive, set: {state: DISABLED}}
      destroy: {from: *alive, forgets: true, set: {state: DESTROYED, destroyTime: '{now}'}}
