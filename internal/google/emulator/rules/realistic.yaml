# What the realistic mode adds. A method is a pattern for its id, as in a fault. Lags are counted in
# calls, so they strike the same calls on a fast machine and a slow one.
opTime: 150ms
lagTime: 5s # a lag that has met no call by then is over

# A short outage, once after the start.
outages:
  - {method: '*perations.get', skip: 1, loseReply: true}
  - {method: '*.insert', error: {http: 503, message: The service is currently unavailable.}}

lags:
  # Terraform's provider retries both answers for a new service account.
  - after: iam.projects.serviceAccounts.create
    subject: '"email":"(?P<match>[^"@]+)@'
    refusals:
      - {method: iam.projects.serviceAccounts.get, error: &unknown {http: 404, message: Unknown service account}}
      - method: iam.projects.serviceAccounts.get
        error: {http: 403, message: "Permission 'iam.serviceAccounts.get' denied on resource (or it may not exist)."}
      - {method: iam.projects.serviceAccounts.getIamPolicy, count: 3, error: *unknown}
      - {method: iam.projects.serviceAccounts.keys.create, count: 2, error: *unknown}
  - after: iam.projects.serviceAccounts.create
    subject: '"email":"(?P<match>[^"]+)"'
    refusals:
      - {method: '*.setIamPolicy', count: 2, error: {http: 400, message: 'Service account ${match} does not exist.'}}

  # Google's page on access change propagation. What is made to run as the account does not have its new role yet.
  - after: '*.setIamPolicy'
    known: '*.getIamPolicy'
    subject: '"serviceAccount:(?P<match>[^"]+)"'
    refusals:
      - {method: run.*.services.create, inOperation: true, error: &denied {http: 400, message: 'Permission denied for the service account ${match}.'}}
      - {method: run.*.services.patch, inOperation: true, error: *denied}
      - {method: cloudfunctions.*.functions.create, count: 2, error: &forbidden {http: 403, message: 'Permission denied for the service account ${match}.'}}
      - {method: container.*.create, count: 2, error: *forbidden}
      - {method: compute.instances.insert, count: 2, error: *forbidden}

  # A service that was just enabled is still off for some calls, polls among them.
  - after: serviceusage.services.enable
    subject: 'projects/(?P<match>[^/]+)/services/(?P<api>[a-z0-9]+)\.googleapis\.com:enable'
    refusals:
      - method: '${api}.*'
        count: 2
        error: &off {http: 403, reason: accessNotConfigured, message: '${api}.googleapis.com has not been used in project ${match} before or it is disabled.'}
      - {method: '${api}.*perations.get', error: *off}

  # A new cluster or database instance goes on with work of its own.
  - after: container.*.clusters.create
    subject: '"targetLink":"[^"]+(?P<match>/clusters/[^"/]+)"'
    refusals:
      - {method: container.*.nodePools.create, count: 3, error: {http: 400, message: Cluster is running incompatible operation.}}
  - after: sqladmin.instances.insert
    subject: '"targetLink":"[^"]+(?P<match>/instances/[^"/]+)"'
    refusals:
      - method: sqladmin.*.insert
        count: 3
        error: {http: 409, reason: operationInProgress, message: Operation failed because another operation was already in progress.}

# Terraform's retry predicates quote this answer.
exclusive:
  - method: serviceusage.services.*able
    group: 'projects/[^/]+'
    error: {http: 400, message: Another activation or deactivation is in progress.}

# Terraform's Cloud SQL resources handle both answers.
parents:
  - methods: [sqladmin.databases.*, sqladmin.users.*]
    name: 'projects/[^/]+/instances/[^/]+'
    stopped: {settings.activationPolicy: NEVER}
    whenStopped: {http: 400, message: 'Invalid request: Invalid request since instance is not running.'}
    whenMissing: {http: 403, reason: notAuthorized, message: The client is not authorized to make this request.}

# The Discovery documents say that these stay for 30 days.
softDeleted:
  - {collection: iam.*.workloadIdentityPools, shows: {state: DELETED}}
  - {collection: iam.*.workloadIdentityPools.providers, shows: {state: DELETED}}
  - {collection: iam.locations.workforcePools, shows: {state: DELETED}}
  - {collection: apikeys.projects.locations.keys, shows: {deleteTime: '2026-01-01T00:00:00Z'}}
