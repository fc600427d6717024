kinds:
  jobs:
    wholePatch: true
    cases:
      - when: {template.template: ''}
        defaults:
          template.taskCount: 1
          template.template.maxRetries: 3
          template.template.timeout: 600s
          template.template.serviceAccount: '{project|projectNumber}-compute@developer.gserviceaccount.com'
          template.template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
        computed: {generation: '{revision}', observedGeneration: '{revision}'}
  services:
    wholePatch: true
    cases:
      - when: {template: ''}
        defaults:
          ingress: INGRESS_TRAFFIC_ALL
          template.timeout: 300s
          template.maxInstanceRequestConcurrency: 80
          template.serviceAccount: '{project|projectNumber}-compute@developer.gserviceaccount.com'
          template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
        computed: {generation: '{revision}', observedGeneration: '{revision}', uri: 'https://{id}-{project|projectNumber}.{location}.run.app'}
