errors: both
kinds:
  projects:
    idFrom: projectId
    pattern: '[a-z][-a-z0-9]{4,28}[a-z0-9]'
    fixtures: # the label tells the provider that the id is free all the same
      - match: projects/[^/]+
        body: {projectId: '{id}', name: '{id}', displayName: '{id}', state: ACTIVE, lifecycleState: ACTIVE, labels: {purlin-emulator: assumed}}
    initial: {state: ACTIVE, lifecycleState: ACTIVE}
    methods:
      delete: {set: {state: DELETE_REQUESTED, lifecycleState: DELETE_REQUESTED}}
      undelete: {set: {state: ACTIVE, lifecycleState: ACTIVE}}
    reads:
      v1: {projectNumber: '{id|projectNumber}', lifecycleState: '{.state}'}
      v1beta1: {projectNumber: '{id|projectNumber}', lifecycleState: '{.state}'}
      v3: {name: '{name|projectNumber}', state: '{.lifecycleState}'}
  tagKeys:
    notFound: &denied {http: 403, status: PERMISSION_DENIED, reason: forbidden, message: "Permission denied on resource '{name}' (or it may not exist)."}
    transforms: {parent: projectNumber}
    defaults: {namespacedName: '{.parent|last|projectId}/{.shortName}'}
    unique: [parent, shortName]
    late: [alreadyExists]
  tagValues:
    notFound: *denied
    references: {parent: {to: tagKeys, keep: true}}
    unique: [parent, shortName]
    late: [alreadyExists, resourceInUseByAnotherResource]
