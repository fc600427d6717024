collections:
  locations.workforcePools.providers.keys: {name: WorkforcePoolKey}
  organizations.roles: {idPattern: '[\w.]{3,64}'}
  projects.roles: {idPattern: '[\w.]{3,64}'}
  projects.serviceAccounts: {idField: email, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}
  projects.serviceAccounts.keys: {name: Key}
  projects.locations.workloadIdentityPools.providers.keys: {name: WorkloadIdentityPoolKey}
fields:
  Role.deleted: [output only]
  ServiceAccount.disabled: [not output only] # :disable and :enable write it
