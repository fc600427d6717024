kinds:
  alertPolicies:
    defaults: {enabled: true, conditions.*.name: '{name}/conditions/{uid}{key}', 'documentation?.mimeType': text/markdown}
    keptZeros: [enabled]
    references: {notificationChannels.*: {to: notificationChannels, keep: true}}
  notificationChannels:
    defaults: {enabled: true}
    keptZeros: [enabled]
    immutable: [type]
  uptimeCheckConfigs:
    defaults: {period: 60s, checkerType: STATIC_IP_CHECKERS, 'httpCheck?.path': /, 'httpCheck?.requestMethod': GET}
    patterns: {period: (60|300|600|900)s}
    immutable: [monitoredResource, resourceGroup, checkerType]
