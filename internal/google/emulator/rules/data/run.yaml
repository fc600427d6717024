kinds:
  jobs:
    wholePatch: true
    keptZeros: [template.template.maxRetries]
    cases:
      - when: {template.template: ''}
        defaults:
          template.taskCount: 1
          template.template.maxRetries: 3
          template.template.executionEnvironment: EXECUTION_ENVIRONMENT_GEN2
          template.template.containers.*.startupProbe?.failureThreshold: 3
          template.template.containers.*.startupProbe?.periodSeconds: 10
          template.template.containers.*.startupProbe?.timeoutSeconds: 1
          template.template.timeout: 600s
          template.template.serviceAccount: '{project|projectNumber}-compute@developer.gserviceaccount.com'
          template.template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
        required: [template.template.containers, template.template.containers.*.image]
        computed: {generation: '{revision}', observedGeneration: '{revision}', launchStage: GA}
  services:
    wholePatch: true
    cases:
      - when: {template: ''}
        defaults:
          ingress: INGRESS_TRAFFIC_ALL
          traffic: [{type: TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST, percent: 100}]
          template.timeout: 300s
          template.maxInstanceRequestConcurrency: 80
          template.serviceAccount: '{project|projectNumber}-compute@developer.gserviceaccount.com'
          template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
        ranges: {template.maxInstanceRequestConcurrency: [0, 1000], traffic.*.percent: [0, 100]}
        computed:
          generation: '{revision}'
          observedGeneration: '{revision}'
          launchStage: GA # that of the features in use, whichever was asked for
          uri: 'https://{id}-{project|projectNumber}.{location}.run.app'
