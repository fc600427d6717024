cluster:
  - declare:
      main container/v1:Cluster:
        initialNodeCount: 1
        network: default
        resourceLabels: {team: platform}
        releaseChannel: {channel: REGULAR}
        ipAllocationPolicy: {useIpAliases: true}
        addonsConfig: {httpLoadBalancing: {disabled: true}}
        masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{cidrBlock: 192.0.2.0/24}, {cidrBlock: 198.51.100.0/24}]}
    calls: [clusters.create]
  - set: {main.network: projects/demo/global/networks/default, main.masterAuthorizedNetworksConfig.cidrBlocks: [{cidrBlock: 198.51.100.0/24}, {cidrBlock: 192.0.2.0/24}]}
    calls: []
  - set: {main.releaseChannel.channel: STABLE, main.workloadIdentityConfig.workloadPool: demo.svc.id.goog, main.autoscaling.autoscalingProfile: OPTIMIZE_UTILIZATION}
    plan: [update main autoscaling releaseChannel.channel workloadIdentityConfig]
    calls: [clusters.update, clusters.update, clusters.update]
    holds: {main: {releaseChannel: {channel: STABLE}, workloadIdentityConfig: {workloadPool: demo.svc.id.goog}, autoscaling: {autoscalingProfile: OPTIMIZE_UTILIZATION}}}
  - set: {main.loggingService: none, main.monitoringService: none}
    plan: [update main loggingService monitoringService]
    calls: [clusters.update]
    holds: {main: {loggingService: none, monitoringService: none}}
  - set: {main.networkConfig.enableIntraNodeVisibility: true, main.addonsConfig.httpLoadBalancing.disabled: false}
    plan: [update main addonsConfig.httpLoadBalancing.disabled networkConfig.enableIntraNodeVisibility]
    calls: [clusters.update, clusters.update]
    holds: {main: {networkConfig: {enableIntraNodeVisibility: true}}}
  - set: {main.resourceLabels.env: prod, main.maintenancePolicy.window.dailyMaintenanceWindow.startTime: "03:00"}
    plan: [update main maintenancePolicy resourceLabels.env]
    calls: [clusters.setResourceLabels, clusters.setMaintenancePolicy]
    holds: {main: {resourceLabels: {team: platform, env: prod}, maintenancePolicy: {window: {dailyMaintenanceWindow: {startTime: "03:00"}}}}}
  - set: {main.workloadIdentityConfig: null}
    plan: [update main workloadIdentityConfig]
    holds: {main: {workloadIdentityConfig: null}}
  - drift: {main: {masterAuthorizedNetworksConfig.enabled: false}}
    plan: [update main masterAuthorizedNetworksConfig.enabled]
    holds: {main: {masterAuthorizedNetworksConfig: {enabled: true, cidrBlocks: [{}, {}]}}}
  - set: {main.initialNodeCount: 2}
    fails: initialNodeCount
    calls: []
  - set: {main.network: other}
    plan: [replace main network]
    warns: every workload
    calls: [clusters.create, clusters.delete]

node pools:
  - declare:
      main container/v1:Cluster: {initialNodeCount: 1}
      spare container/v1:NodePool: {clusterId: "${main.name}", initialNodeCount: 1}
      work container/v1:NodePool:
        clusterId: ${main.name}
        initialNodeCount: 2
        config: {machineType: e2-standard-4, imageType: cos_containerd, labels: {role: work}, tags: [a, b]}
    calls: [clusters.create, nodePools.create, nodePools.create]
    holds: {work: {config: {imageType: COS_CONTAINERD}}}
  - set: {work.config.imageType: COS_CONTAINERD, work.config.tags: [b, a]}
    calls: []
  - set: {work.initialNodeCount: 0}
    plan: [update work initialNodeCount]
    calls: [nodePools.setSize]
    holds: {work: {initialNodeCount: null}} # a zero is left out
  - set: {work.autoscaling: {enabled: true, maxNodeCount: 5}, work.management.autoRepair: false}
    plan: [update work autoscaling management]
    calls: [nodePools.setAutoscaling, nodePools.setManagement]
    holds: {work: {autoscaling: {enabled: true, maxNodeCount: 5}}}
  - set: {work.config.machineType: e2-standard-8, work.config.labels.role: batch, work.config.tags: null}
    plan: [update work config.labels.role config.machineType config.tags]
    calls: [nodePools.update, nodePools.update, nodePools.update]
    holds: {work: {config: {machineType: e2-standard-8, labels: {role: batch}, tags: null}}}
  - drift: {work: {autoscaling.maxNodeCount: 50}}
    plan: [update work autoscaling.maxNodeCount]
    holds: {work: {autoscaling: {maxNodeCount: 5}}}
  # An import spells out what the service filled in, and trimming that must cost no nodes.
  - set: {work.config.metadata: {disable-legacy-endpoints: "true"}, work.config.shieldedInstanceConfig.enableIntegrityMonitoring: true, work.config.diskSizeGb: 100}
    calls: []
  - set: {work.config.metadata: null, work.config.shieldedInstanceConfig: null, work.config.diskSizeGb: null}
    calls: []
  - set: {work.config.spot: true}
    plan: [replace work config.spot]
    warns: drained
    calls: [nodePools.create, nodePools.delete]

cluster under zones:
  - declare:
      main container/v1beta1:ZoneCluster: {initialNodeCount: 1}
      work container/v1beta1:ZoneNodePool: {clusterId: "${main.name}", initialNodeCount: 1}
  - set: {main.resourceLabels.env: prod, main.legacyAbac.enabled: true, main.releaseChannel.channel: RAPID}
    plan: [update main legacyAbac.enabled releaseChannel resourceLabels.env]
    calls: [clusters.resourceLabels, clusters.legacyAbac, clusters.update]
    holds: {main: {resourceLabels: {env: prod}, legacyAbac: {enabled: true}, releaseChannel: {channel: RAPID}}}
  - set: {work.autoscaling: {enabled: true, maxNodeCount: 2}, work.version: "1.35"}
    plan: [update work autoscaling version]
    warns: made anew
    calls: [nodePools.autoscaling, nodePools.update]
    holds: {work: {version: "1.35", autoscaling: {maxNodeCount: 2}}}
  - set: {work.bestEffortProvisioning.enabled: true}
    fails: bestEffortProvisioning
    calls: []
