errors: both
replies:
  listAttestationRules: {} # no call adds one
kinds:
  serviceAccounts:
    pattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'
    id: '{sent}@{project}.iam.gserviceaccount.com'
    notFound: {message: Unknown service account}
    computed: {email: '{id}', projectId: '{project}', oauth2ClientId: '{uid}'}
    anyProject: true
    dropped: [disabled]
    setterOnly: [disabled]
    needsMask: true
    maskPaths: [displayName, description]
    updateOmits: [email, etag]
    methods:
      disable: {set: {disabled: true}}
      enable: {set: {disabled: false}}
  keys:
    cases: # the word also serves the keys of identity pools
      - when: {name: '.+/serviceAccounts/.+'}
        defaults: {keyAlgorithm: KEY_ALG_RSA_2048, keyOrigin: GOOGLE_PROVIDED, keyType: USER_MANAGED, validAfterTime: '{now}', validBeforeTime: '9999-12-31T23:59:59Z'}
    id: '{hexId}'
    createReply: {privateKeyData: '{keyFile}', privateKeyType: TYPE_GOOGLE_CREDENTIALS_FILE}
    methods: {disable: {set: {disabled: true}}, enable: {set: {disabled: false}}}
  workloadIdentityPools: &numbered # a principal must name the project by its number, as these names do
    reads: {v1: {name: '{name|projectNumber}'}}
  providers: *numbered
  roles:
    pattern: '[\w.]{3,64}'
    transforms: {includedPermissions: sorted}
    cases:
      - when: {stage: ALPHA}
        computed: {stage: null}
    methods:
      delete: {set: {deleted: true}}
      undelete: {set: {deleted: false}}
