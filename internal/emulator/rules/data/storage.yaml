errors: reasons
links: https://www.googleapis.com/storage/{version}/
keepZeros: true
pageSize: 1000
preconditions: {ifMetagenerationMatch: metageneration}
kinds:
  o:
    methods: {insert: {behaviour: missing}}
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
    transforms: {location: upper}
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
      - unless: [lifecycle.rule]
        computed: {lifecycle: null}
    immutable: [location]
    mustBeEmpty: true
