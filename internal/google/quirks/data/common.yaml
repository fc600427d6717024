# Conventions that hold across Google's APIs.
all:
  evidence: judgment
  echoed: [description, displayName, labels]
  stable: [name, id, uid, kind, selfLink, selfLinkWithId, creationTimestamp, createTime, zone, region]
  gone:
    state: [DELETED, DELETE_REQUESTED]
    lifecycleState: [DELETE_REQUESTED]
    deleted: ["true"]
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
