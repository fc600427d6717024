types:
  ServiceAccount:
    idSuffix: "@{project}.iam.gserviceaccount.com"
    replaceWarning: the old account's keys stop working, and the roles granted to it do not pass to the new one
    stable: [email, uniqueId, projectId, oauth2ClientId]
    confirmReads: 3 # for a while, a read may still miss a new account
    update: {paths: [displayName, description]}
    setters:
      - {methods: {"true": disable, "false": enable}, sets: [{path: disabled}]}
  Role: &role
    replaceWarning: bindings to the old role stop granting anything, and its id stays taken for weeks
    echoed: [title]
    unordered: [includedPermissions]
    fields:
      - {path: stage, assumed: ALPHA}
  OrganizationRole: *role
