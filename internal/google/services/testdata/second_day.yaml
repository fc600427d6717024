node group:
  - declare:
      shape compute/v1:NodeTemplate: {region: us-central1, nodeType: n2-node-80-640}
      hosts compute/v1:NodeGroup: {nodeTemplate: "${shape.selfLink}", initialNodeCount: 1}
  - set: {hosts.initialNodeCount: 3}
    plan: [update hosts initialNodeCount]
    calls: [nodeGroups.addNodes]
    holds: {hosts: {size: 3}}
  - drift: {hosts: {size: 4}}
    set: {hosts.initialNodeCount: 5}
    plan: [update hosts initialNodeCount]
    holds: {hosts: {size: 5}}
  - set: {hosts.initialNodeCount: 2}
    fails: can only rise
    calls: []

machine:
  - declare:
      vm compute/v1:Instance:
        name: vm
        machineType: zones/us-central1-a/machineTypes/e2-small
        disks: [{boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12, diskSizeGb: 20}}]
        networkInterfaces: [&first {network: global/networks/default}]
  - set: {"vm.networkInterfaces[0].accessConfigs": [{}]}
    plan: ["update vm networkInterfaces[0].accessConfigs"]
    calls: [instances.addAccessConfig]
    holds: {vm: {networkInterfaces: [{accessConfigs: [{name: external-nat}]}]}}
  - set: {"vm.networkInterfaces[0].accessConfigs": [{natIP: 192.0.2.7}]}
    plan: ["update vm networkInterfaces[0].accessConfigs[0].natIP"]
    calls: [instances.deleteAccessConfig, instances.addAccessConfig]
    holds: {vm: {networkInterfaces: [{accessConfigs: [{natIP: 192.0.2.7}]}]}}
  - set: {vm.networkInterfaces: [*first, {network: global/networks/default, vlan: 5, parentNicName: nic0}]}
    plan: ["update vm networkInterfaces[0].accessConfigs networkInterfaces"]
    calls: [instances.deleteAccessConfig, instances.addNetworkInterface]
    holds: {vm: {networkInterfaces: [{accessConfigs: null}, {vlan: 5}]}}
  - set: {vm.networkInterfaces: [*first]}
    plan: [update vm networkInterfaces]
    calls: [instances.deleteNetworkInterface]
    holds: {vm: {networkInterfaces: [{name: nic0}]}}
  - drift: {vm: {networkInterfaces: [{name: nic0, network: projects/demo/global/networks/default, accessConfigs: [{name: theirs}]}]}}
    plan: ["update vm networkInterfaces[0].accessConfigs"]
    calls: [instances.deleteAccessConfig]
  - set: {"vm.disks[0].initializeParams.diskSizeGb": 40, vm.description: larger}
    plan: ["update vm description disks[0].initializeParams.diskSizeGb"]
    calls: [instances.update, disks.resize]
    holds: {vm: {disks: [{diskSizeGb: 40}]}}
  - set: {"vm.disks[0].initializeParams.diskSizeGb": 30}
    fails: can only rise
    calls: []
  - set: {vm.networkInterfaces: [*first, *first]}
    plan: [replace vm networkInterfaces]

cluster:
  - declare:
      main container/v1:Cluster: {initialNodeCount: 1, initialClusterVersion: "1.35", removeDefaultNodePool: true}
      work container/v1:NodePool: {clusterId: "${main.name}", initialNodeCount: 1, version: "1.35"}
    calls: [clusters.create, nodePools.delete, nodePools.create]
  - set: {main.initialClusterVersion: "1.36"}
    plan: [update main initialClusterVersion]
    warns: control plane
    calls: [clusters.update]
    holds: {main: {currentMasterVersion: 1.36.2-gke.100}}
  - drift: {main: {currentMasterVersion: 1.38.1-gke.5}, work: {version: 1.38.1-gke.5}}
    set: {main.initialClusterVersion: "1.37"}
    warns: has grown to
    calls: []
  - set: {main.initialClusterVersion: "1.9"}
    fails: can only rise
    calls: []

default pool dropped later:
  - declare:
      main container/v1:Cluster: {initialNodeCount: 1, removeDefaultNodePool: false}
    calls: [clusters.create]
  - set: {main.removeDefaultNodePool: true}
    plan: [update main removeDefaultNodePool]
    calls: [nodePools.delete]

database server:
  - declare:
      main sqladmin/v1:Instance: {databaseVersion: MYSQL_8_0, rootPassword: "secret:one", settings: {tier: db-f1-micro, dataDiskSizeGb: 10}}
  - drift: {main: {settings.dataDiskSizeGb: "37"}}
    set: {main.rootPassword: "secret:two", main.settings.userLabels: {v: b}}
    plan: [update main rootPassword settings.userLabels.v]
    calls: [instances.patch, users.update]
    holds: {main: {settings: {dataDiskSizeGb: 37}}}
  - set: {main.settings.dataDiskSizeGb: 20}
    warns: has grown to
    calls: []
  - set: {main.settings.dataDiskSizeGb: 50}
    plan: [update main settings.dataDiskSizeGb]
    holds: {main: {settings: {dataDiskSizeGb: 50}}}
  - set: {main.databaseVersion: MYSQL_5_7}
    fails: can only rise
    calls: []
  - set: {main.databaseVersion: POSTGRES_16}
    fails: databaseVersion
    calls: []

empty lists:
  - declare:
      ssh compute/v1:Firewall: {sourceRanges: [], allowed: [{IPProtocol: tcp, ports: ["22"]}]}
    fails: every address
    calls: []
  - declare:
      ssh compute/v1:Firewall: {sourceRanges: [], sourceTags: [bastion], allowed: [{IPProtocol: tcp, ports: ["22"]}]}
      out compute/v1:Firewall: {direction: EGRESS, denied: [{IPProtocol: all}]}
      logs storage/v1:Bucket: {lifecycle: {rule: [{action: {type: Delete}, condition: {age: 1, matchesPrefix: [tmp/]}}]}}
  - set: {ssh.sourceRanges: null, ssh.sourceTags: null}
    fails: every address
    calls: []
  - set: {"ssh.allowed[0].ports": []}
    fails: every port
    calls: []
  - set: {ssh.targetTags: []}
    fails: every machine
    calls: []
  - set: {"logs.lifecycle.rule[0].condition.matchesPrefix": []}
    fails: every object
    calls: []
