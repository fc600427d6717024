collections:
  locations.workforcePools.providers.keys: {name: WorkforcePoolKey}
  projects.serviceAccounts: {idField: email, idPattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'}
  projects.serviceAccounts.keys: {name: Key}
  projects.locations.workloadIdentityPools.providers.keys: {name: WorkloadIdentityPoolKey}
