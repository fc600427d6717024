types:
  ServiceAccount:
    evidence: judgment
    listsWhole: true
    idSuffix: "@{project}.iam.gserviceaccount.com"
    replaceWarning: the old account's keys stop working, and the roles granted to it do not pass to the new one
    stable: [email, uniqueId, projectId, oauth2ClientId]
    confirmReads: 3 # for a while, a read may still miss a new account
    update: {paths: [displayName, description]}
    setters:
      - {methods: {"true": disable, "false": enable}, sets: [{path: disabled}]}
    also:
      - evidence: terraform google_service_account
        settles:
          within: 90s
          mention: email
          refusals: [{status: 403}, {status: 404}, {status: 400, message: does not exist}, {status: 400, message: not found}]
  Key:
    evidence: terraform google_service_account_key
    missingWhen: [{status: 403, message: may not exist}]
  WorkloadIdentityPool: &held {evidence: discovery its delete method, holdsName: 30 days}
  Provider: *held
  WorkforcePool: *held
  WorkforcePoolProvider: *held
  Role: &role
    evidence: judgment
    replaceWarning: bindings to the old role stop granting anything, and its id stays taken for weeks
    holdsName: up to 37 days
    echoed: [title]
    unordered: [includedPermissions]
    fields:
      - {path: stage, assumed: ALPHA}
  OrganizationRole: *role

collections:
  locations.workforcePools.providers.keys: {evidence: judgment, name: WorkforcePoolKey}
  organizations.roles: {evidence: judgment, idPattern: '[\w.]{3,64}'}
  projects.roles: {evidence: judgment, idPattern: '[\w.]{3,64}'}
  projects.serviceAccounts: {evidence: judgment, idField: email, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}
  projects.serviceAccounts.keys: {evidence: judgment, name: Key}
  projects.locations.workloadIdentityPools.providers.keys: {evidence: judgment, name: WorkloadIdentityPoolKey}

objects:
  Role: {evidence: judgment, outputOnly: [deleted]}
  # :disable and :enable write it.
  ServiceAccount: {evidence: judgment, not: {outputOnly: [disabled]}}

holdings:
  evidence: judgment model-labelled
  data: [ScimTenant]
  none: [DenyPolicy,
    Credential, Key, ManagedIdentity, Namespace, OauthClient, OrganizationRole, Provider, Role, ServiceAccount, Token,
    WorkforcePool, WorkforcePoolKey, WorkforcePoolProvider, WorkloadIdentityPool, WorkloadIdentityPoolKey]
