errors: reasons
links: https://www.googleapis.com/storage/{version}/
keepZeros: true
pageSize: 1000
preconditions: {ifMetagenerationMatch: metageneration, ifGenerationMatch: generation}
kinds:
  o:
    notFound: {message: 'No such object: {name}'}
    defaults: {storageClass: STANDARD}
    computed: {bucket: '{parent|last}', id: '{parent|last}/{.name}/{.generation}', metageneration: '{revision}'}
    reads: {v1: {mediaLink: '{origin}/storage.googleapis.com/download/storage/v1/{name|escaped}?generation={.generation}&alt=media'}}
    setterOnly: [md5Hash, crc32c]
    protection: [temporaryHold, eventBasedHold]
    methods: {insert: {behaviour: upload}, get: {behaviour: download}, list: {behaviour: listByPrefix}}
  b:
    pattern: '[a-z0-9](?:[-_a-z0-9]{1,61}|[-_.a-z0-9]{0,110}\.[-_.a-z0-9]{0,109})[a-z0-9]'
    notFound: {message: The specified bucket does not exist.}
    defaults:
      location: US
      storageClass: STANDARD
      iamConfiguration.publicAccessPrevention: inherited
      iamConfiguration.uniformBucketLevelAccess.enabled: false
      softDeletePolicy.retentionDurationSeconds: 604800
      softDeletePolicy.effectiveTime: '{now}'
      generation: '{uid}'
    transforms: {location: upper, customPlacementConfig.dataLocations.*: upper}
    computed:
      id: '{id}'
      projectNumber: '{project|projectNumber}'
      metageneration: '{revision}'
      locationType: region
      iamConfiguration.bucketPolicyOnly.enabled: '{.iamConfiguration.uniformBucketLevelAccess.enabled}'
    cases:
      - when: {location: US|EU|ASIA}
        defaults: {rpo: DEFAULT}
        computed: {locationType: multi-region}
      - when: {customPlacementConfig.dataLocations: ''}
        computed: {locationType: dual-region}
      - when: {autoclass.enabled: 'true'}
        defaults: {autoclass.terminalStorageClass: NEARLINE, autoclass.toggleTime: '{now}'}
      - when: {softDeletePolicy.retentionDurationSeconds: '[1-9]\d*'}
        ranges: {softDeletePolicy.retentionDurationSeconds: [604800, 7776000]}
      - when: {hierarchicalNamespace.enabled: 'true'}
        patterns: {iamConfiguration.uniformBucketLevelAccess.enabled: 'true'}
      - unless: [lifecycle.rule]
        computed: {lifecycle: null}
    immutable: [location, customPlacementConfig, hierarchicalNamespace.enabled]
    mustBeEmpty: true
    methods:
      getStorageLayout: {reply: {bucket: '{id}', location: '{.location}', locationType: '{.locationType}', hierarchicalNamespace: '{.hierarchicalNamespace}'}}
