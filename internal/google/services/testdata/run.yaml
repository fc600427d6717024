service:
  - declare:
      web run/v2:Service:
        launchStage: BETA
        ingress: INGRESS_TRAFFIC_INTERNAL_ONLY
        labels: {team: web}
        template:
          scaling: {minInstanceCount: 0, maxInstanceCount: 4}
          containers:
            - image: example.com/web:1
              env: [{name: MODE, value: live}, {name: TOKEN, value: abc}]
              resources: {limits: {cpu: "1", memory: 1Gi}, cpuIdle: true}
    calls: [services.create]
    holds: {web: {launchStage: GA, traffic: [{percent: 100}], template: {timeout: 300s}}}
  - set: {"web.template.containers[0].resources.limits.cpu": 1000m, web.template.timeout: 300s}
    calls: []
  - set: {"web.template.containers[0].image": "example.com/web:2"}
    plan: ["update web template.containers[0].image"]
    calls: [services.patch]
    holds: {web: {labels: {team: web}, ingress: INGRESS_TRAFFIC_INTERNAL_ONLY, template: {containers: [{image: "example.com/web:2", env: [{value: live}, {value: abc}]}]}}}
  - set: {web.ingress: null, web.template.scaling: null}
    plan: [update web ingress template.scaling]
    holds: {web: {ingress: INGRESS_TRAFFIC_ALL, template: {scaling: null}}}
  # Another tool's deployment names its revision, and a name serves only once.
  - drift: {web: {template.revision: web-00009-abc, template.timeout: 10s}}
    plan: [update web template.timeout]
    holds: {web: {template: {revision: null, timeout: 300s}}}
  - set: {web.location: europe-west1}
    plan: [replace web location]
    warns: another URL
  - set: {web.serviceId: a-name-of-fifty-characters-is-one-too-many-for-run}
    fails: serviceId
    calls: []

job:
  - declare:
      nightly run/v2:Job:
        template: {taskCount: 2, template: {maxRetries: 0, containers: [{image: "example.com/job:1", args: [--all]}]}}
    calls: [jobs.create]
    holds: {nightly: {template: {template: {maxRetries: 0, timeout: 600s}}}}
  - set: {"nightly.template.template.containers[0].args": null, nightly.labels.team: data}
    plan: ["update nightly labels.team template.template.containers[0].args"]
    calls: [jobs.patch]
    holds: {nightly: {template: {taskCount: 2, template: {maxRetries: 0, containers: [{args: null}]}}}}
  - drift: {nightly: {template.template.maxRetries: 5}}
    plan: [update nightly template.template.maxRetries]
    holds: {nightly: {template: {template: {maxRetries: 0}}}}
  - set: {nightly.template.template.maxRetries: null}
    plan: [update nightly template.template.maxRetries]
    holds: {nightly: {template: {template: {maxRetries: 3}}}}
  - set: {nightly.jobId: nightly}
    plan: [replace nightly jobId]
    warns: executions
