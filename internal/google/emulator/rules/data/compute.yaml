errors: reasons
links: https://www.googleapis.com/compute/{version}/
keepZeros: true
pageSize: 500
pattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
busy: {http: 400, reason: resourceNotReady, message: "The resource '{name}' is not ready"}
linksRefer: true
formerQuery: [returnPartialSuccess] # gcloud still sends it to v1

sets:
  regions: [
    us-central1, europe-west1, us-west1, asia-east1, us-east1, asia-northeast1, asia-southeast1, us-east4,
    australia-southeast1, europe-west2, europe-west3, southamerica-east1, asia-south1, northamerica-northeast1,
    europe-west4, europe-north1, us-west2, asia-east2, europe-west6, asia-northeast2, asia-northeast3, us-west3,
    us-west4, asia-southeast2, europe-central2, northamerica-northeast2, asia-south2, australia-southeast2,
    southamerica-west1, europe-west8, europe-west9, us-east5, europe-southwest1, us-south1, me-west1,
    europe-west12, me-central1, europe-west10, me-central2, africa-south1, northamerica-south1, europe-north2]
  imageProjects: [
    debian-cloud, ubuntu-os-cloud, ubuntu-os-pro-cloud, cos-cloud, centos-cloud, rocky-linux-cloud, almalinux-cloud,
    rhel-cloud, rhel-sap-cloud, suse-cloud, suse-sap-cloud, opensuse-cloud, fedora-coreos-cloud, windows-cloud,
    windows-sql-cloud, deeplearning-platform-release]
  distributions: [debian, ubuntu, cos, centos, rocky, almalinux, rhel, sles, opensuse, fedora, windows, sql, common, pytorch, tf]
  series: [e2, n1, n2, n2d, n4, n4a, n4d, c2, c2d, c3, c3d, c4, c4a, c4d, t2a, t2d, m1, m2, m3, m4, x4, z3, h3, h4d, a2, a3, a4, a4x, g2, g4]
  shapes: [standard, highmem, highcpu, megamem, ultramem, hypermem, highgpu, megagpu, ultragpu, edgegpu]

scopes:
  regions: '{regions}'
  zones: '{regions}-[a-f]'

seeds:
  - name: projects/{project}/global/networks/default
    body: {name: default, description: Default network for the project, autoCreateSubnetworks: true}

computed:
  zone: '{api}projects/{project}/zones/{zone}'
  region: '{api}projects/{project}/regions/{ownRegion}'

kinds:
  # What is always there.
  projects:
    fixtures: [{match: 'projects/[^/]+', body: {name: '{id}', defaultNetworkTier: PREMIUM, defaultServiceAccount: '{project|projectNumber}-compute@developer.gserviceaccount.com'}}]
  regions:
    fixtures:
      - match: projects/[^/]+/regions/{regions}
        each: regions
        list: ['{each}']
        body: {name: '{id}', status: UP, zones: ['{api}projects/{project}/zones/{id}-a', '{api}projects/{project}/zones/{id}-b', '{api}projects/{project}/zones/{id}-c']}
  zones:
    fixtures:
      - match: projects/[^/]+/zones/{regions}-[a-f]
        each: regions
        list: ['{each}-a', '{each}-b', '{each}-c']
        body: {name: '{id}', status: UP, region: '{api}projects/{project}/regions/{region}'}
  machineTypes:
    fixtures:
      - match: '.*/({series}-{shapes}-\d+g?(-\w+)*|e2-(micro|small|medium)|f1-micro|g1-small|({series}-)?custom-(\w+-)?\d+-\d+(-ext)?|e2-custom-\w+-\d+|ct\w+-\w+-\w+)'
        list: [e2-micro, e2-small, e2-medium, e2-standard-2, e2-standard-4, n1-standard-1, n2-standard-2, n2-standard-4, n2-standard-8]
        body: {name: '{id}'}
  nodeTypes:
    fixtures:
      - match: '.*/{series}-node-\d+-\d+(-\w+)*'
        list: [c2-node-60-240, m1-node-96-1433, n1-node-96-624, n2-node-80-640, n2d-node-224-896]
        body: {name: '{id}'}
  diskTypes:
    fixtures:
      - match: '.*/(pd-(standard|balanced|ssd|extreme)|hyperdisk-[-a-z]+|local-ssd)'
        list: [local-ssd, pd-balanced, pd-extreme, pd-ssd, pd-standard]
        body: {name: '{id}'}
  acceleratorTypes:
    fixtures: [{match: '.*/(nvidia|ct)[-a-z0-9]+', list: [nvidia-l4, nvidia-tesla-t4], body: {name: '{id}'}}]
  images:
    fixtures:
      - match: projects/{imageProjects}/global/images/{distributions}-[-a-z0-9]*\d[-a-z0-9]*
        body: {name: '{id}', status: READY, diskSizeGb: 10, sourceType: RAW}
    defaults: {diskSizeGb: 10, sourceType: RAW, storageLocations: [us]}
    cases:
      - unless: [sourceDisk, sourceImage, sourceSnapshot, rawDisk.source]
        refuse: "Invalid value for field 'resource'. An image needs a source."
    references:
      sourceDisk: {to: disks, loose: true}
      sourceImage: {to: images, loose: true}
      sourceSnapshot: {to: snapshots, loose: true}
    inputOnly: [rawDisk.source, imageEncryptionKey.rawKey, sourceDiskEncryptionKey.rawKey]
    immutable: [sourceDisk, sourceImage, sourceSnapshot, diskSizeGb, storageLocations, guestOsFeatures, licenses]
    setterOnly: [labels]
    methods:
      getFromFamily: {behaviour: fromFamily}

  # Capacity.
  reservations:
    defaults:
      shareSettings.shareType: LOCAL
      reservationSharingPolicy.serviceShareType: DISALLOW_ALL
      specificReservationRequired: false
      specificReservation?.inUseCount: 0
    computed:
      specificReservation?.assuredCount: '{.specificReservation.count}'
      shareSettings.projectMap?.*.projectId: '{key}'
    required: ['specificReservation?.count', 'specificReservation?.instanceProperties?.machineType']
    ranges: {specificReservation.count: [1, 1000]}
    transforms: {shareSettings.projectMap: projectKeys, shareSettings.projects.*: projectNumber}
    references:
      specificReservation.instanceProperties.machineType: {to: machineTypes, short: '{scope}/machineTypes', keep: true, loose: true}
      specificReservation.sourceInstanceTemplate: {to: instanceTemplates, loose: true}
    cases:
      - unless: [aggregateReservation]
        required: [specificReservation]
      - when: {specificReservation: ''}
        unless: [specificReservation.sourceInstanceTemplate]
        required: [specificReservation.instanceProperties.machineType]
      - when: {shareSettings.shareType: LOCAL, shareSettings.projectMap: ''}
        refuse: "Invalid value for field 'resource.shareSettings.projectMap'. It can be set only when shareType is SPECIFIC_PROJECTS."
    needsMask: true
    mustRepeat: [name]
    maskPaths:
      - shareSettings.projectMap.*
      - shareSettings.shareType # gcloud names it for --share-setting
      - deleteAtTime
      - deleteAfterDuration
      - deleteAfterDuration.seconds
      - reservationSharingPolicy.serviceShareType
      - enableEmergentMaintenance
      - schedulingType
    methods:
      resize:
        check: {required: [body.specificSkuCount], ranges: {body.specificSkuCount: [1, 1000]}}
        set: {specificReservation.count: '{body.specificSkuCount}'}
  nodeTemplates:
    defaults: {serverBinding.type: RESTART_NODE_ON_ANY_SERVER}
    references:
      nodeType: {to: nodeTypes, short: 'projects/{project}/zones/{region}-a/nodeTypes', keep: true, loose: true}
    cases:
      - unless: [nodeTypeFlexibility]
        required: [nodeType]
      - when: {nodeType: '', nodeTypeFlexibility: ''}
        refuse: "Invalid value for field 'resource.nodeType'. It cannot be set together with nodeTypeFlexibility."
  nodeGroups:
    initial: {size: '{query.initialNodeCount}'}
    required: [nodeTemplate]
    defaults: {maintenancePolicy: DEFAULT, shareSettings.shareType: LOCAL}
    transforms: {shareSettings.projectMap: projectKeys}
    computed: {'shareSettings.projectMap?.*.projectId': '{key}'}
    references:
      nodeTemplate: {to: nodeTemplates, local: true}
    setterOnly: [nodeTemplate]
    methods:
      addNodes: {check: {required: [body.additionalNodeCount], ranges: {body.additionalNodeCount: [1, 100]}}, raise: {size: additionalNodeCount}}

  # Groups of machines.
  instanceTemplates:
    returned: [properties.disks.*.initializeParams]
    defaults:
      properties?.scheduling.automaticRestart: true
      properties?.scheduling.onHostMaintenance: MIGRATE
      properties?.scheduling.preemptible: false
      properties.disks.*.type: PERSISTENT
      properties.disks.*.mode: READ_WRITE
      properties.disks.*.deviceName: persistent-disk-{key}
      properties.disks.*.index: '{key}'
      properties.networkInterfaces.*.name: nic{key}
      properties.networkInterfaces.*.accessConfigs.*.type: ONE_TO_ONE_NAT
    computed:
      properties?.metadata.fingerprint: '{.properties.metadata.items|digest}'
    references:
      properties.machineType: {to: machineTypes, short: 'projects/{project}/zones/us-central1-a/machineTypes', keep: true, loose: true}
      properties.disks.*.initializeParams.sourceImage: {to: images, keep: true, loose: true}
      properties.networkInterfaces.*.network: {to: networks, loose: true}
      properties.networkInterfaces.*.subnetwork: {to: subnetworks, loose: true}
    cases:
      - unless: [sourceInstance]
        required: [properties.machineType, properties.disks, properties.networkInterfaces]
  instanceGroupManagers:
    required: [targetSize]
    ranges: {targetSize: [0, 10000]}
    writable: [namedPorts]
    vanishing: [resourcePolicies]
    defaults:
      baseInstanceName: '{id}'
      listManagedInstancesResults: PAGELESS
      updatePolicy.type: OPPORTUNISTIC
      updatePolicy.minimalAction: REPLACE
      updatePolicy.replacementMethod: SUBSTITUTE
    computed:
      instanceGroup: '{api}{scope}/instanceGroups/{id}'
      _region: '{ownRegion}' # region itself is set after the cases
      currentActions.none: '{.targetSize}'
      status.isStable: true
      status.stateful.perInstanceConfigs.allEffective: true
      status.versionTarget.isReached: true
    cases:
      - unless: [versions]
        required: [instanceTemplate]
      - when: {_region: .+}
        defaults: {distributionPolicy.targetShape: EVEN}
    references:
      instanceTemplate: {to: instanceTemplates}
      versions.*.instanceTemplate: {to: instanceTemplates}
      autoHealingPolicies.*.healthCheck: {to: healthChecks|httpHealthChecks|httpsHealthChecks}
      targetPools.*: {to: targetPools, local: true}
    immutable: [baseInstanceName, distributionPolicy.zones]
    setterOnly: [namedPorts]
    spawns:
      - {name: '{scope}/instanceGroups/{id}', body: {name: '{id}', namedPorts: '{.namedPorts}'}, shares: [namedPorts]}
    methods:
      resize:
        check: {required: [query.size], ranges: {query.size: [0, 10000]}}
        set: {targetSize: '{query.size}'}
      setInstanceTemplate:
        check: {required: [body.instanceTemplate]}
        set: {instanceTemplate: '{body.instanceTemplate}', versions: null}
  instanceGroups:
    writable: [namedPorts, network]
    defaults: {size: 0}
  autoscalers:
    required: [target, autoscalingPolicy.maxNumReplicas]
    defaults:
      autoscalingPolicy.coolDownPeriodSec: 60
      autoscalingPolicy.minNumReplicas: 1
      autoscalingPolicy.mode: 'ON'
      autoscalingPolicy.stabilizationPeriodSec: 600
    ranges:
      autoscalingPolicy.minNumReplicas: [0, 2147483647]
      autoscalingPolicy.maxNumReplicas: [0, 2147483647]
      autoscalingPolicy.coolDownPeriodSec: [0, 2147483647]
      autoscalingPolicy.cpuUtilization.utilizationTarget: [0, 1]
    cases:
      - when: {autoscalingPolicy.maxNumReplicas: '[1-9].*'}
        notAbove: {autoscalingPolicy.minNumReplicas: autoscalingPolicy.maxNumReplicas}
      - unless: [autoscalingPolicy.cpuUtilization, autoscalingPolicy.customMetricUtilizations, autoscalingPolicy.loadBalancingUtilization]
        defaults: {autoscalingPolicy.cpuUtilization.utilizationTarget: 0.6}
      - defaults: {'autoscalingPolicy.cpuUtilization?.predictiveMethod': NONE}
        computed: {recommendedSize: '{.autoscalingPolicy.minNumReplicas}'}
    references:
      target: {to: instanceGroupManagers, local: true, sole: true}

  # Single machines.
  instances:
    required: [machineType, disks, networkInterfaces]
    initial: {disks.0.diskSizeGb: '{.disks.0.initializeParams.diskSizeGb}'}
    spawns:
      - unless: [disks.0.source]
        name: '{scope}/disks/{id}'
        body: {name: '{id}', sizeGb: '{.disks.0.diskSizeGb}', sourceImage: '{asked.disks.0.initializeParams.sourceImage}'}
        back: {disks.0.source: '{api}{name}', disks.0.diskSizeGb: '{.sizeGb}'}
    cases:
      - when: {networkInterfaces.*.accessConfigs.1: ''}
        refuse: "Invalid value for field 'resource.networkInterfaces'. An interface has one access config at most."
    defaults:
      deletionProtection: false
      canIpForward: false
      scheduling.provisioningModel: STANDARD
      scheduling.automaticRestart: true
      scheduling.onHostMaintenance: MIGRATE
      scheduling.preemptible: false
      disks.*.type: PERSISTENT
      disks.*.mode: READ_WRITE
      disks.*.deviceName: persistent-disk-{key}
      disks.*.index: '{key}'
      networkInterfaces.*.name: nic{key}
      networkInterfaces.*.networkIP: 10.128.{key}.{octet}
      networkInterfaces.*.accessConfigs.*.type: ONE_TO_ONE_NAT
      networkInterfaces.*.accessConfigs.*.name: external-nat
      networkInterfaces.*.accessConfigs.*.natIP: 203.0.113.{octet}
    computed:
      tags.fingerprint: '{.tags.items|digest}'
      metadata.fingerprint: '{.metadata.items|digest}'
    references:
      machineType: {to: machineTypes}
      disks.*.initializeParams.sourceImage: {to: images, loose: true, becomes: '{api}{name}'}
      disks.*.source: {to: disks}
      networkInterfaces.*.network: {to: networks}
      networkInterfaces.*.subnetwork: {to: subnetworks}
    immutable: [hostname, confidentialInstanceConfig]
    updateCases:
      - changed: [machineType, minCpuPlatform, serviceAccounts, scheduling, guestAccelerators, shieldedInstanceConfig, advancedMachineFeatures, displayDevice]
        when: {resource.status: RUNNING}
        except: {query.mostDisruptiveAllowedAction: RESTART}
        refuse: "Invalid value for field 'mostDisruptiveAllowedAction'. This update needs the action RESTART."
      - when: {body.disks.*.initializeParams: ''}
        refuse: "Invalid value for field 'resource.disks'. An update takes each disk by its source, without initializeParams."
    needsLock: true
    protection: [deletionProtection]
    methods:
      stop: {set: {status: TERMINATED}}
      start: {set: {status: RUNNING}}
      setMachineType: {from: &stopped {status: TERMINATED}, set: {machineType: '{body.machineType}'}}
      setMinCpuPlatform: {from: *stopped, set: {minCpuPlatform: '{body.minCpuPlatform}'}}
      setMachineResources: {from: *stopped, set: {guestAccelerators: '{body.guestAccelerators}'}}
      setServiceAccount: {from: *stopped, set: {serviceAccounts: [{email: '{body.email}', scopes: '{body.scopes}'}]}}
      attachDisk: {add: disks, by: source}
      detachDisk: {remove: disks, by: deviceName}
      addAccessConfig: {add: accessConfigs, by: name, named: true, within: 'networkInterfaces:networkInterface'}
      deleteAccessConfig: {remove: accessConfigs, by: name, param: accessConfig, within: 'networkInterfaces:networkInterface'}
      addNetworkInterface:
        {add: networkInterfaces, by: name, named: true, check: {required: [body.vlan, body.parentNicName], ranges: {body.vlan: [2, 255]}}}
      deleteNetworkInterface: {remove: networkInterfaces, by: name, param: networkInterfaceName}
      addResourcePolicies: &addPolicies {addAll: {resourcePolicies: 'resourcePolicies.*'}}
      removeResourcePolicies: &removePolicies {removeAll: {resourcePolicies: 'resourcePolicies.*'}}
  disks:
    defaults: {sizeGb: 10, physicalBlockSizeBytes: 4096, type: '{scope}/diskTypes/pd-standard'}
    ranges: {sizeGb: [1, 65536]}
    references:
      type: {to: diskTypes, loose: true}
      sourceImage: {to: images, loose: true, becomes: '{api}{name}'}
      sourceSnapshot: {to: snapshots, loose: true}
      resourcePolicies.*: {to: resourcePolicies, local: true}
    cases:
      - when: {sourceImage: '', sourceSnapshot: ''}
        refuse: "Invalid value for field 'resource.sourceSnapshot'. A disk has one source at most."
    inputOnly: [diskEncryptionKey.rawKey, diskEncryptionKey.rsaEncryptedKey]
    needsMask: true
    maskPaths: [provisionedIops, provisionedThroughput, accessMode, architecture, licenses, guestOsFeatures]
    setterOnly: [labels, sizeGb, resourcePolicies]
    grows: [sizeGb]
    methods:
      addResourcePolicies: *addPolicies
      removeResourcePolicies: *removePolicies
      resize: {check: {required: [body.sizeGb]}, set: {sizeGb: '{body.sizeGb}'}}
  snapshots:
    defaults: {diskSizeGb: 10, storageLocations: [us]}
    cases:
      - unless: [sourceInstantSnapshot, sourceDiskForRecoveryCheckpoint]
        required: [sourceDisk]
    references: {sourceDisk: {to: disks, loose: true}}
    inputOnly: [snapshotEncryptionKey.rawKey, sourceDiskEncryptionKey.rawKey]

  # Networking.
  networks:
    defaults:
      networkFirewallPolicyEnforcementOrder: AFTER_CLASSIC_FIREWALL
      routingConfig.routingMode: REGIONAL
      routingConfig.bgpBestPathSelectionMode: LEGACY
    ranges: {mtu: [1300, 8896]}
    cases:
      - when: {enableUlaInternalIpv6: 'false'}
        computed: {enableUlaInternalIpv6: null}
      - when: {enableUlaInternalIpv6: 'true'}
        defaults: {internalIpv6Range: 'fd20:{octet}:0:0:0:0:0:0/48'}
    immutable: [description, autoCreateSubnetworks, IPv4Range]
    late: [resourceInUseByAnotherResource]
    spawns:
      - when: {autoCreateSubnetworks: 'true'}
        each: regions
        name: projects/{project}/regions/{each}/subnetworks/{id}
        into: subnetworks
        body: {name: '{id}', network: '{api}{name}', ipCidrRange: '{index|autoRange}'}
  subnetworks:
    required: [network]
    defaults: {purpose: PRIVATE, stackType: IPV4_ONLY, privateIpGoogleAccess: false, privateIpv6GoogleAccess: DISABLE_GOOGLE_ACCESS}
    patterns: {ipCidrRange: '(\d{1,3}\.){3}\d{1,3}/\d{1,2}'}
    computed: {gatewayAddress: '{.ipCidrRange|firstHost}'}
    cases:
      - when: {stackType: IPV4_.*}
        unless: [reservedInternalRange]
        required: [ipCidrRange]
      - when: {logConfig.enable: 'true'}
        defaults: {logConfig.aggregationInterval: INTERVAL_5_SEC, logConfig.flowSampling: 0.5}
      - when: {purpose: .*_MANAGED_PROXY}
        required: [role]
      - required: [secondaryIpRanges.*.rangeName]
    references: {network: {to: networks}}
    neighbours: {group: '{.network}', disjoint: [ipCidrRange, secondaryIpRanges.*.ipCidrRange]}
    immutable: [network, description]
    setterOnly: [privateIpGoogleAccess, ipCidrRange]
    grows: [ipCidrRange]
    needsLock: true
    methods:
      expandIpCidrRange: {check: {required: [body.ipCidrRange]}, set: {ipCidrRange: '{body.ipCidrRange}'}}
  firewalls:
    defaults: {network: global/networks/default, direction: INGRESS, priority: 1000, disabled: false, logConfig.enable: false}
    required: [allowed.*.IPProtocol, denied.*.IPProtocol]
    ranges: {priority: [0, 65535]}
    patterns: {allowed.*.ports.*: '\d+(-\d+)?', denied.*.ports.*: '\d+(-\d+)?'}
    cases:
      - unless: [allowed, denied]
        refuse: "Invalid value for field 'resource'. Exactly one of allowed and denied must be specified."
      - when: {direction: INGRESS}
        unless: [sourceRanges, sourceTags, sourceServiceAccounts]
        defaults: {sourceRanges: [0.0.0.0/0]}
      - when: {direction: EGRESS}
        defaults: {destinationRanges: [0.0.0.0/0]}
      - when: {targetTags: '', targetServiceAccounts: ''}
        refuse: "Invalid value for field 'resource.targetTags'. Tags and service accounts cannot be mixed."
      - when: {allowed: '', denied: ''}
        refuse: "Invalid value for field 'resource'. Exactly one of allowed and denied must be specified."
    references: {network: {to: networks}}
    immutable: [network, direction]
    updateCases:
      - when: {resource.allowed: '', body.denied: ''}
        refuse: &action "Invalid value for field 'resource'. The action of a firewall rule cannot be changed."
      - when: {resource.denied: '', body.allowed: ''}
        refuse: *action
  routers:
    required: [network, nats.*.name, nats.*.sourceSubnetworkIpRangesToNat]
    defaults:
      encryptedInterconnectRouter: false
      bgp?.advertiseMode: DEFAULT
      bgp?.keepaliveInterval: 20
      nats.*.type: PUBLIC
      nats.*.endpointTypes: [ENDPOINT_TYPE_VM]
      nats.*.enableEndpointIndependentMapping: false
    ranges: {bgp.keepaliveInterval: [20, 60]}
    references:
      network: {to: networks}
      nats.*.natIps.*: {to: addresses, local: true}
      nats.*.subnetworks.*.name: {to: subnetworks, local: true}
    immutable: [network, encryptedInterconnectRouter]
  routes:
    required: [destRange]
    defaults: {network: global/networks/default, priority: 1000}
    ranges: {priority: [0, 65535]}
    cases:
      - unless: [nextHopGateway, nextHopIp, nextHopInstance, nextHopIlb, nextHopVpnTunnel, nextHopNetwork]
        refuse: "Invalid value for field 'resource'. A route needs a next hop."
    references:
      network: {to: networks}
      nextHopInstance: {to: instances, loose: true}
  addresses:
    defaults: {addressType: EXTERNAL, networkTier: PREMIUM, description: '', status: RESERVED}
    cases:
      - when: {addressType: EXTERNAL}
        defaults: {address: '203.0.113.{octet}'}
      - when: {addressType: INTERNAL}
        defaults: {address: '10.0.0.{octet}', purpose: GCE_ENDPOINT}
      - when: {purpose: VPC_PEERING}
        required: [network, prefixLength]
    references: {network: {to: networks}, subnetwork: {to: subnetworks, local: true}}
    dropped: [labels]

  # Load balancing.
  healthChecks:
    required: [type]
    defaults:
      checkIntervalSec: 5
      timeoutSec: 5
      healthyThreshold: 2
      unhealthyThreshold: 2
      httpHealthCheck?.requestPath: /
      httpHealthCheck?.proxyHeader: NONE
      httpsHealthCheck?.requestPath: /
      httpsHealthCheck?.proxyHeader: NONE
      tcpHealthCheck?.proxyHeader: NONE
    ranges: {checkIntervalSec: [1, 300], timeoutSec: [1, 300], healthyThreshold: [1, 10], unhealthyThreshold: [1, 10]}
    notAbove: {timeoutSec: checkIntervalSec}
    cases:
      - {when: {httpHealthCheck: ''}, patterns: {type: HTTP}}
      - {when: {httpsHealthCheck: ''}, patterns: {type: HTTPS}}
      - {when: {tcpHealthCheck: ''}, patterns: {type: TCP}}
  httpHealthChecks:
    defaults: {checkIntervalSec: 5, timeoutSec: 5, healthyThreshold: 2, unhealthyThreshold: 2, port: 80, requestPath: /}
    notAbove: {timeoutSec: checkIntervalSec}
  networkEndpointGroups:
    defaults: {networkEndpointType: GCE_VM_IP_PORT, size: 0}
    references: {network: {to: networks}, subnetwork: {to: subnetworks, local: true}}
  backendServices:
    required: [backends.*.group]
    defaults: {timeoutSec: 30, sessionAffinity: NONE, loadBalancingScheme: EXTERNAL, connectionDraining.drainingTimeoutSec: 0}
    cases:
      - when: {loadBalancingScheme: INTERNAL}
        defaults: {protocol: TCP, backends.*.balancingMode: CONNECTION}
      - defaults: {protocol: HTTP, backends.*.balancingMode: UTILIZATION}
      - when: {protocol: HTTP.*}
        defaults: {port: 80, portName: http, enableCDN: false, affinityCookieTtlSec: 0, backends.*.capacityScaler: 1}
      - when: {backends.*.group: .*/instanceGroups/.*}
        required: [healthChecks]
    references:
      healthChecks.*: {to: healthChecks|httpHealthChecks|httpsHealthChecks}
      backends.*.group: {to: instanceGroups|networkEndpointGroups}
      securityPolicy: {to: securityPolicies}
      edgeSecurityPolicy: {to: securityPolicies}
    inputOnly: [iap.oauth2ClientSecret]
    immutable: [network]
    dropped: &policies [securityPolicy, edgeSecurityPolicy]
    setterOnly: *policies
    needsLock: true
    methods:
      setEdgeSecurityPolicy: &edge {set: {edgeSecurityPolicy: '{body.securityPolicy}'}}
  backendBuckets:
    required: [bucketName]
    defaults: {enableCdn: false}
    references: {edgeSecurityPolicy: {to: securityPolicies}}
    dropped: [edgeSecurityPolicy]
    setterOnly: [edgeSecurityPolicy]
    methods: {setEdgeSecurityPolicy: *edge}
  urlMaps:
    required: [hostRules.*.hosts, hostRules.*.pathMatcher, pathMatchers.*.name, pathMatchers.*.pathRules.*.paths]
    patterns: {pathMatchers.*.pathRules.*.paths.*: '/[^*?#]*|(/[^*?#]*)?/\*'}
    cases:
      - unless: [defaultUrlRedirect, defaultRouteAction.weightedBackendServices]
        required: [defaultService]
      - when: {defaultService: '', defaultUrlRedirect: ''}
        refuse: "Invalid value for field 'resource.defaultUrlRedirect'. It cannot be set together with defaultService."
    references:
      defaultService: &backend {to: backendServices|backendBuckets}
      pathMatchers.*.defaultService: *backend
      pathMatchers.*.pathRules.*.service: *backend
      pathMatchers.*.routeRules.*.service: *backend
    needsLock: true
  targetHttpProxies:
    required: [urlMap]
    references: {urlMap: {to: urlMaps}}
    needsLock: true
  targetHttpsProxies:
    required: [urlMap]
    defaults: {quicOverride: NONE, tlsEarlyData: DISABLED}
    cases:
      - when: {urlMap: ''}
        unless: [sslCertificates, certificateMap, serverTlsPolicy]
        refuse: "Invalid value for field 'resource.sslCertificates'. A proxy needs a certificate or a certificate map."
    references: {urlMap: {to: urlMaps}, sslPolicy: {to: sslPolicies}}
    needsLock: true
  targetTcpProxies: &streamProxy
    defaults: {proxyHeader: NONE}
    references: {service: {to: backendServices}}
    methods:
      setBackendService: {check: {required: [body.service]}, set: {service: '{body.service}'}}
  targetSslProxies: *streamProxy
  targetPools:
    defaults: {sessionAffinity: NONE}
    ranges: {failoverRatio: [0, 1]}
    cases:
      - when: {backupPool: ''}
        required: [failoverRatio]
    references:
      healthChecks.*: {to: httpHealthChecks}
      instances.*: {to: instances, loose: true}
      backupPool: {to: targetPools, local: true}
    methods:
      setBackup: {set: {backupPool: '{body.target}', failoverRatio: '{query.failoverRatio}'}}
      addInstance: {addAll: {instances: 'instances.*.instance'}}
      removeInstance: {removeAll: {instances: 'instances.*.instance'}}
      addHealthCheck: {addAll: {healthChecks: 'healthChecks.*.healthCheck'}}
      removeHealthCheck: {removeAll: {healthChecks: 'healthChecks.*.healthCheck'}}
    dropped: [securityPolicy]
  sslCertificates:
    defaults: {type: SELF_MANAGED}
    cases:
      - when: {type: MANAGED}
        required: [managed.domains]
        computed: {managed.status: PROVISIONING}
      - when: {type: SELF_MANAGED}
        unless: [selfManaged]
        required: [certificate, privateKey]
      - when: {type: SELF_MANAGED}
        defaults: {certificate: '{.selfManaged.certificate}', selfManaged.certificate: '{.certificate}'}
    inputOnly: [privateKey, selfManaged.privateKey]
  sslPolicies:
    defaults: {profile: COMPATIBLE, minTlsVersion: TLS_1_0}
    cases:
      - {when: {profile: CUSTOM}, required: [customFeatures]}
      - {when: {customFeatures: ''}, patterns: {profile: CUSTOM}}
    needsLock: true
  forwardingRules:
    defaults: {IPAddress: '203.0.113.{octet}', IPProtocol: TCP, networkTier: PREMIUM, loadBalancingScheme: EXTERNAL, description: ''}
    transforms: {portRange: portRange}
    patterns: {portRange: '\d+-\d+'}
    cases:
      - unless: [backendService]
        required: [target]
      - when: {portRange: '', ports: ''}
        refuse: "Invalid value for field 'resource.ports'. It cannot be set together with portRange."
    references:
      backendService: {to: backendServices, local: true}
      network: {to: networks}
      subnetwork: {to: subnetworks}
    dropped: [labels]
    immutable: [IPAddress, IPProtocol, ipVersion, portRange, ports, allPorts, network, subnetwork, backendService]
    setterOnly: [labels, target]

  # Policies.
  securityPolicies:
    required: [rules.*.action, rules.*.match]
    defaults:
      type: CLOUD_ARMOR
      rules.*.preview: false
      rules.*.description: ''
      rules.*.kind: compute#securityPolicyRule
    transforms: {rules: byPriority}
    builtIn:
      rules:
        by: priority
        items: [{priority: 2147483647, action: allow, description: default rule, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ['*']}}}]
    immutable: [type]
    dropped: [labels]
    setterOnly: [rules, labels]
    needsLock: true
    methods: &rules
      addRule: {add: rules, by: priority}
      patchRule: {patch: rules, by: priority}
      removeRule: {remove: rules, by: priority}
  firewallPolicies:
    initial: {parent: '{query.parentId}'}
    unique: [parent, shortName]
    transforms: {rules: byPriority}
    immutable: [shortName]
    required: [rules.*.action, rules.*.match]
    defaults: {rules.*.enableLogging: false, rules.*.kind: compute#firewallPolicyRule}
    builtIn:
      rules:
        by: priority
        items:
          - {priority: 2147483644, action: goto_next, direction: EGRESS, match: {destIpRanges: ['::/0'], layer4Configs: &all [{ipProtocol: all}]}}
          - {priority: 2147483645, action: goto_next, direction: INGRESS, match: {srcIpRanges: ['::/0'], layer4Configs: *all}}
          - {priority: 2147483646, action: goto_next, direction: EGRESS, match: {destIpRanges: [0.0.0.0/0], layer4Configs: *all}}
          - {priority: 2147483647, action: goto_next, direction: INGRESS, match: {srcIpRanges: [0.0.0.0/0], layer4Configs: *all}}
    dropped: [rules, associations]
    setterOnly: [associations]
    needsLock: true
    methods:
      <<: *rules
      addAssociation: {add: associations, by: name}
      removeAssociation: {remove: associations, by: name}
