types:
  Service: {evidence: judgment, listsWhole: true}
  Job: {evidence: judgment, listsWhole: true}

versions:
  v1:
    all: {evidence: terraform google_cloud_run_service, regionalHost: "{region}-run"}
  v2:
    all:
      evidence: judgment
      # A read gives the stage of the features in use, whichever was asked for.
      unread: [launchStage]
      echoed: [annotations]
      also: [{evidence: discovery its patch method, repairWith: {forceNewRevision: "true"}}]
    types:
      Service:
        evidence: judgment
        replaceWarning: the new service has another URL, and none of the old one's revisions or invokers
        stable: [uri, creator]
        # The name of a revision serves once, so one that another tool chose is not sent again.
        update: {whole: true, mask: none, omit: [template.revision]}
        unordered: [customAudiences]
        fields:
          - {path: ingress, assumed: INGRESS_TRAFFIC_ALL}
          - {path: template.timeout, assumed: 300s}
          - {path: template.maxInstanceRequestConcurrency, min: 0, max: 1000}
          - {path: "traffic[*].percent", min: 0, max: 100}
          - {path: "template.containers[*].resources.limits.cpu", synonyms: &cpus [["1", 1000m], ["2", 2000m], ["4", 4000m], ["6", 6000m], ["8", 8000m]]}
      Job:
        evidence: judgment
        replaceWarning: the job's executions are deleted with it, and those that are running are cancelled
        stable: [creator]
        update: {whole: true}
        fields:
          - {path: template.taskCount, assumed: "1"}
          - {path: template.template.maxRetries, assumed: "3"}
          - {path: template.template.timeout, assumed: 600s}
          - {path: "template.template.containers[*].resources.limits.cpu", synonyms: *cpus}
    collections:
      projects.locations.services: {evidence: judgment, idPattern: '[a-z](?:[-a-z0-9]{0,47}[a-z0-9])?'}
      projects.locations.jobs: {evidence: judgment, idPattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'}

holdings:
  evidence: judgment model-labelled
  none: [DomainMapping, Instance, Job, NamespaceDomainMapping, NamespaceService, Service, WorkerPool]
