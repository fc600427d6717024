errors: reasons
links: https://www.googleapis.com/deploymentmanager/{version}/
keepZeros: true
pageSize: 500
pattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
operationKind: deploymentmanager#operation
busy: {reason: conflict, message: "The resource '{name}' has an ongoing conflicting operation"}
kinds:
  deployments:
    inputOnly: [target]
    required: [labels.*.key]
    patterns:
      labels.*.key: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
      labels.*.value: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
    computed: {'credential?.basicAuth?.password': null}
    needsLock: true
    methods:
      insert: {behaviour: deploy}
      update: {behaviour: redeploy}
      patch: {behaviour: redeploy}
      delete: {behaviour: undeploy}
      stop: {behaviour: stop}
      cancelPreview: {behaviour: cancelPreview}
  manifests: {}
  resources: {}
