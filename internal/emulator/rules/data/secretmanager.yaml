projectName: true
kinds:
  secrets:
    pattern: '[-\w]{1,255}'
    notFound: {message: 'Secret [{name}] not found.'}
    computed: {expireTime: '{.ttl|fromNow}'}
    cases:
      - when: {name: 'projects/[^/]+/secrets/[^/]+'}
        required: [replication]
    needsMask: true
    methods:
      addVersion: {behaviour: addVersion}
  versions:
    methods:
      access: {behaviour: accessVersion}
      enable: {set: {state: ENABLED}}
      disable: {set: {state: DISABLED}}
      destroy: {set: {state: DESTROYED, destroyTime: '{now}'}}
