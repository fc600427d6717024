disk:
  - declare:
      daily compute/v1:ResourcePolicy:
        name: daily
        region: us-central1
        snapshotSchedulePolicy: {schedule: {dailySchedule: {daysInCycle: 1, startTime: "04:00"}}}
      data compute/v1:Disk:
        type: zones/us-central1-a/diskTypes/hyperdisk-balanced
        sourceImage: projects/debian-cloud/global/images/family/debian-12
        sizeGb: 50
        provisionedIops: 3000
  - set: {data.sizeGb: 100, data.provisionedIops: 4000, data.labels: {tier: gold}}
    plan: [update data labels.tier provisionedIops sizeGb]
    calls: [disks.update, disks.resize, disks.setLabels]
    holds: {data: {sizeGb: 100, provisionedIops: 4000, labels: {tier: gold}}}
  - set: {data.sizeGb: 60}
    fails: sizeGb
    calls: []
  - set: {data.description: records}
    fails: no known way
    calls: []
  - set: {data.resourcePolicies: ["${daily.selfLink}"]}
    plan: [update data resourcePolicies]
    calls: [disks.addResourcePolicies]
    holds: {data: {resourcePolicies: ["*/resourcePolicies/daily"]}}
  - set: {data.resourcePolicies: null}
    plan: [update data resourcePolicies]
    calls: [disks.removeResourcePolicies]
    holds: {data: {resourcePolicies: null}}
  - set: {data.type: zones/us-central1-a/diskTypes/hyperdisk-extreme}
    plan: [replace data type]
    warns: loses the data

regional disk:
  - declare:
      data compute/v1:RegionDisk:
        region: us-central1
        type: regions/us-central1/diskTypes/pd-ssd
        replicaZones: [projects/demo/zones/us-central1-a, projects/demo/zones/us-central1-b]
        sizeGb: 200
  - set: {data.sizeGb: 300, data.replicaZones: [projects/demo/zones/us-central1-b, projects/demo/zones/us-central1-a]}
    plan: [update data sizeGb]
    calls: [regionDisks.resize]
    holds: {data: {sizeGb: 300}}

image and snapshot:
  - declare:
      one compute/v1:Disk: {name: one, sizeGb: 10}
      two compute/v1:Disk: {name: two, sizeGb: 10}
      base compute/v1:Image: {sourceDisk: "${one.selfLink}", family: web}
      backup compute/v1:Snapshot: {sourceDisk: "${one.selfLink}", storageLocations: [us]}
  - set: {base.family: web-2, base.labels: {os: debian}}
    plan: [update base family labels.os]
    calls: [images.patch, images.setLabels]
    holds: {base: {family: web-2, labels: {os: debian}}}
  - set: {backup.labels: {keep: "yes"}, backup.storageLocations: [US]}
    plan: [update backup labels.keep]
    calls: [snapshots.setLabels]
    holds: {backup: {labels: {keep: "yes"}}}
  - set: {base.sourceDisk: "${two.selfLink}"}
    plan: [replace base sourceDisk]
    warns: contents are lost
  - set: {backup.sourceDisk: "${two.selfLink}"}
    plan: [replace backup sourceDisk]
    warns: data is lost

instance:
  - declare:
      vm compute/v1:Instance: &vm
        name: vm
        machineType: zones/us-central1-a/machineTypes/e2-small
        disks:
          - &boot
            boot: true
            autoDelete: true
            initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12, diskSizeGb: 20}
        networkInterfaces: [{network: global/networks/default, accessConfigs: [{name: external}]}]
        serviceAccounts: [{email: vm@demo.iam.gserviceaccount.com, scopes: [https://www.googleapis.com/auth/cloud-platform]}]
        metadata: {items: [{key: startup-script, value: echo hello}]}
        tags: {items: [web]}
    calls: [instances.insert]
  - set:
      vm.tags.items: [web, ssh]
      vm.labels: {env: prod}
      vm.metadata.items: [{key: startup-script, value: echo hello}, {key: enable-oslogin, value: "TRUE"}]
    plan: [update vm labels.env metadata.items tags.items]
    calls: [instances.setTags, instances.setMetadata, instances.setLabels]
    holds: {vm: {tags: {items: [web, ssh]}, labels: {env: prod}, metadata: {items: [{}, {value: "TRUE"}]}}}
  - set: {vm.tags.items: [ssh, web]}
    calls: []
  - drift: {vm: {tags.items: [open]}}
    plan: [update vm tags.items]
    calls: [instances.setTags]
  - set: {vm.tags: null, vm.metadata: null}
    plan: [update vm metadata tags]
    holds: {vm: {tags: {items: null}, metadata: {items: null}}}
  - set: {vm.machineType: zones/us-central1-a/machineTypes/e2-medium, vm.mostDisruptiveAllowedAction: REFRESH}
    fails: needs the action RESTART
    holds: {vm: {machineType: "*/e2-small"}}
  - set: {vm.machineType: zones/us-central1-a/machineTypes/e2-medium}
    plan: [update vm machineType]
    warns: restarts
    calls: [instances.update]
    holds: {vm: {machineType: "*/e2-medium", status: RUNNING, labels: {env: prod}}}
  - set: {"vm.serviceAccounts[0].email": app@demo.iam.gserviceaccount.com}
    plan: ["update vm serviceAccounts[0].email"]
    warns: restarts
    holds: {vm: {serviceAccounts: [{email: app@demo.iam.gserviceaccount.com}]}}
  - set: {"vm.networkInterfaces[0].nicType": GVNIC}
    fails: no known way
    calls: []
  - set: {vm.deletionProtection: true}
    plan: [update vm deletionProtection]
    calls: [instances.setDeletionProtection]
    holds: {vm: {deletionProtection: true}}
  - drop: [vm]
    fails: rotection
  - set: {vm.deletionProtection: null}
    plan: [update vm deletionProtection]
    holds: {vm: {deletionProtection: false}}
  - set: {"vm.disks[0].initializeParams.sourceImage": projects/debian-cloud/global/images/family/debian-13}
    plan: ["replace vm disks[0].initializeParams.sourceImage"]
    warns: every disk with autoDelete
    calls: [instances.delete, instances.insert]

instance disks:
  - declare:
      data compute/v1:Disk: {name: data, sizeGb: 100}
      vm compute/v1:Instance: *vm
  - set: {vm.disks: [*boot, {deviceName: data, source: "${data.selfLink}"}]}
    plan: [update vm disks]
    calls: [instances.attachDisk]
    holds: {vm: {disks: [{boot: true}, {source: "*/disks/data"}]}}
  - set: {"vm.disks[0].initializeParams.diskSizeGb": 10}
    fails: diskSizeGb
    calls: []
  - set: {"vm.disks[0].autoDelete": false}
    fails: autoDelete
    calls: []
  - set: {"vm.disks[1].mode": READ_ONLY}
    plan: ["update vm disks[1].mode"]
    calls: [instances.detachDisk, instances.attachDisk]
    holds: {vm: {disks: [{boot: true}, {mode: READ_ONLY}]}}
  - set: {vm.disks: [*boot]}
    drop: [data]
    plan: [update vm disks, delete data]
    calls: [instances.detachDisk, disks.delete]
    holds: {vm: {disks: [{boot: true}]}}
  - declare:
      logs compute/v1:Disk: {name: logs, sizeGb: 10}
    set: {vm.disks: [*boot, {source: "${logs.selfLink}"}]}
    plan: [create logs, update vm disks]
    calls: [disks.insert, instances.attachDisk]
    holds: {vm: {disks: [{boot: true}, {source: "*/disks/logs", deviceName: persistent-disk-1}]}}
  - set: {vm.disks: [{boot: true, autoDelete: true, initializeParams: {sourceImage: projects/cos-cloud/global/images/family/cos-121-lts}}]}
    plan: ["replace vm disks[0].initializeParams.sourceImage"]
    calls: [instances.delete, instances.insert]

unmanaged group:
  - declare:
      group compute/v1:InstanceGroup: {network: global/networks/default, namedPorts: [{name: http, port: 80}]}
  - set: {group.namedPorts: [{name: http, port: 80}, {name: admin, port: 9000}]}
    plan: [update group namedPorts]
    calls: [instanceGroups.setNamedPorts]
    holds: {group: {namedPorts: [{port: 80}, {port: 9000}]}}

zonal managed group:
  - declare:
      template compute/v1:InstanceTemplate: &template
        properties:
          machineType: e2-small
          disks: [*boot]
          networkInterfaces: [{network: global/networks/default}]
      health compute/v1:HealthCheck: {name: health, type: HTTP, httpHealthCheck: {port: 80}}
      group compute/v1:InstanceGroupManager:
        {baseInstanceName: web, instanceTemplate: "${template.selfLink}", targetSize: 2, namedPorts: [{name: http, port: 80}]}
      scaler compute/v1:Autoscaler:
        {target: "${group.selfLink}", autoscalingPolicy: {minNumReplicas: 2, maxNumReplicas: 5, coolDownPeriodSec: 90}}
  - set: {template.properties.machineType: e2-medium}
    plan: [replace template properties.machineType, update group instanceTemplate]
    calls: [instanceTemplates.insert, instanceGroupManagers.setInstanceTemplate, instanceTemplates.delete]
  - set: {group.targetSize: 0, group.autoHealingPolicies: [{healthCheck: "${health.selfLink}", initialDelaySec: 120}]}
    plan: [update group autoHealingPolicies targetSize]
    calls: [instanceGroupManagers.patch, instanceGroupManagers.resize]
    holds: {group: {targetSize: 0, autoHealingPolicies: [{healthCheck: "*/healthChecks/health"}]}}
  - set: {scaler.autoscalingPolicy: {minNumReplicas: 2, maxNumReplicas: 9}}
    plan: [update scaler autoscalingPolicy.coolDownPeriodSec autoscalingPolicy.maxNumReplicas]
    calls: [autoscalers.update]
    holds: {scaler: {autoscalingPolicy: {maxNumReplicas: 9, coolDownPeriodSec: 60}}}
  - set: {"group.namedPorts[0].port": 8080}
    plan: ["update group namedPorts[0].port"]
    calls: [instanceGroups.setNamedPorts]
    holds: {group: {namedPorts: [{port: 8080}]}}
  - set: {group.baseInstanceName: www}
    plan: [replace group baseInstanceName, update scaler target]
    warns: deletes every machine

regional managed group:
  - declare:
      template compute/v1:RegionInstanceTemplate: {<<: *template, region: us-central1}
      group compute/v1:RegionInstanceGroupManager:
        region: us-central1
        baseInstanceName: web
        versions: [{name: stable, instanceTemplate: "${template.selfLink}"}]
        distributionPolicy: {zones: [{zone: zones/us-central1-a}, {zone: zones/us-central1-b}]}
        targetSize: 2
      scaler compute/v1:RegionAutoscaler:
        {region: us-central1, target: "${group.selfLink}", autoscalingPolicy: {maxNumReplicas: 5}}
  - set: {template.properties.machineType: e2-medium}
    plan: [replace template properties.machineType, "update group versions[0].instanceTemplate"]
    calls: [regionInstanceTemplates.insert, regionInstanceGroupManagers.patch, regionInstanceTemplates.delete]
  - set: {group.targetSize: 4, group.namedPorts: [{name: http, port: 80}]}
    plan: [update group namedPorts targetSize]
    calls: [regionInstanceGroupManagers.resize, regionInstanceGroups.setNamedPorts]
    holds: {group: {targetSize: 4, namedPorts: [{port: 80}]}}
  - drift: {scaler: {autoscalingPolicy.maxNumReplicas: 50}}
    plan: [update scaler autoscalingPolicy.maxNumReplicas]
    calls: [regionAutoscalers.update]
    holds: {scaler: {autoscalingPolicy: {maxNumReplicas: 5}}}

node group:
  - declare:
      template compute/v1:NodeTemplate: {region: us-central1, nodeType: n1-node-96-624}
      nodes compute/v1:NodeGroup: {nodeTemplate: "${template.selfLink}", initialNodeCount: 1}
  - set: {template.nodeType: n2-node-80-640}
    plan: [replace template nodeType, update nodes nodeTemplate]
    calls: [nodeTemplates.insert, nodeGroups.setNodeTemplate, nodeTemplates.delete]
  - set: {nodes.autoscalingPolicy: {mode: "ON", minNodes: 1, maxNodes: 3}}
    plan: [update nodes autoscalingPolicy]
    calls: [nodeGroups.patch]
    holds: {nodes: {autoscalingPolicy: {maxNodes: 3}}}
