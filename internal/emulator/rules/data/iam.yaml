errors: both
kinds:
  serviceAccounts:
    pattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'
    id: '{sent}@{project}.iam.gserviceaccount.com'
    notFound: {message: Unknown service account}
    computed: {email: '{id}', projectId: '{project}', oauth2ClientId: '{uid}'}
    maskPaths: [displayName, description]
    updateOmits: [email, etag]
    methods:
      disable: {set: {disabled: true}}
      enable: {set: {disabled: false}}
