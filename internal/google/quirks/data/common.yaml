# Conventions that hold across Google's APIs.
all:
  evidence: judgment
  echoed: [description, displayName, labels]
  stable: [name, id, uid, kind, selfLink, selfLinkWithId, creationTimestamp, createTime, zone, region]
  gone:
    state: [DELETED, DELETE_REQUESTED]
    lifecycleState: [DELETE_REQUESTED]
    deleted: ["true"]
  # Google's page on access change propagation says 2 minutes, and potentially 7.
  grantsSettle:
    within: 7m
    dependents: true
    writesOnly: true
    refusals: [{status: 403}, {message: permission}, {message: does not have access}]
  owners:
    projects: cloudresourcemanager
    folders: cloudresourcemanager
    organizations: cloudresourcemanager
    global: compute
    regions: compute
    zones: compute
    topics: pubsub
    keyRings: cloudkms
    secrets: secretmanager
    serviceAccounts: iam
