errors: reasons
links: https://www.googleapis.com/compute/{version}/
keepZeros: true
pageSize: 500
pattern: '[a-z](?:[-a-z0-9]{0,61}[a-z0-9])?'
busy: {http: 400, reason: resourceNotReady, message: "The resource '{name}' is not ready"}
linksRefer: true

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

  # Groups of machines.
  instanceTemplates:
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
    defaults:
      baseInstanceName: '{id}'
      listManagedInstancesResults: PAGELESS
      updatePolicy.type: OPPORTUNISTIC
      updatePolicy.minimalAction: REPLACE
      updatePolicy.replacementMethod: SUBSTITUTE
    computed:
      instanceGroup: '{api}{scope}/instanceGroups/{id}'
      currentActions.none: '{.targetSize}'
      status.isStable: true
      status.versionTarget.isReached: true
    cases:
      - unless: [versions]
        required: [instanceTemplate]
    references:
      instanceTemplate: {to: instanceTemplates}
      versions.*.instanceTemplate: {to: instanceTemplates}
    spawns:
      - {name: '{scope}/instanceGroups/{id}', body: {name: '{id}', namedPorts: '{.namedPorts}'}}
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
    defaults:
      deletionProtection: false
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
      networkInterfaces.*.accessConfigs.*.natIP: 203.0.113.{octet}
    computed:
      tags.fingerprint: '{.tags.items|digest}'
      metadata.fingerprint: '{.metadata.items|digest}'
    references:
      machineType: {to: machineTypes}
      disks.*.initializeParams.sourceImage: {to: images, keep: true, loose: true}
      disks.*.source: {to: disks}
      networkInterfaces.*.network: {to: networks}
      networkInterfaces.*.subnetwork: {to: subnetworks}
    needsLock: true
    protection: [deletionProtection]
    methods:
      stop: {set: {status: TERMINATED}}
      start: {set: {status: RUNNING}}
      setServiceAccount: {set: {serviceAccounts: [{email: '{body.email}', scopes: '{body.scopes}'}]}}
  disks:
    defaults: {sizeGb: 10, physicalBlockSizeBytes: 4096}
    setterOnly: [labels]
    methods:
      resize: {check: {required: [body.sizeGb]}, set: {sizeGb: '{body.sizeGb}'}}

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
    references: {network: {to: networks}}
    unique: [network, ipCidrRange]
    immutable: [network]
    setterOnly: [privateIpGoogleAccess, ipCidrRange]
    needsLock: true
    methods:
      expandIpCidrRange: {check: {required: [body.ipCidrRange]}, set: {ipCidrRange: '{body.ipCidrRange}'}}
  firewalls:
    defaults: {network: global/networks/default, direction: INGRESS, priority: 1000, disabled: false}
    required: [allowed.*.IPProtocol, denied.*.IPProtocol]
    ranges: {priority: [0, 65535]}
    patterns: {allowed.*.ports.*: '\d+(-\d+)?', denied.*.ports.*: '\d+(-\d+)?'}
    cases:
      - unless: [allowed, denied]
        refuse: "Invalid value for field 'resource'. Exactly one of allowed and denied must be specified."
      - when: {allowed: '', denied: ''}
        refuse: "Invalid value for field 'resource'. Exactly one of allowed and denied must be specified."
    references: {network: {to: networks}}
    immutable: [network, direction]
  routers:
    required: [network]
    references: {network: {to: networks}}
    immutable: [network]
  routes:
    required: [destRange]
    defaults: {network: global/networks/default, priority: 1000}
    references: {network: {to: networks}}
  addresses:
    defaults: {address: '203.0.113.{octet}', addressType: EXTERNAL, networkTier: PREMIUM, description: '', status: RESERVED}
    dropped: [labels]
  forwardingRules:
    defaults: {IPAddress: '203.0.113.{octet}', IPProtocol: TCP, networkTier: PREMIUM, loadBalancingScheme: EXTERNAL}
    transforms: {portRange: portRange}
    dropped: [labels]
    setterOnly: [labels]
  healthChecks:
    defaults: {checkIntervalSec: 5, timeoutSec: 5, healthyThreshold: 2, unhealthyThreshold: 2}
  backendServices:
    defaults: {timeoutSec: 30, protocol: HTTP, sessionAffinity: NONE, loadBalancingScheme: EXTERNAL}
    needsLock: true
  securityPolicies:
    defaults:
      type: CLOUD_ARMOR
      rules: [{priority: 2147483647, action: allow, description: default rule, match: {versionedExpr: SRC_IPS_V1, config: {srcIpRanges: ['*']}}}]
    transforms: {rules: byPriority}
    setterOnly: [rules, labels]
    methods: &rules
      addRule: {add: rules, by: priority}
      patchRule: {patch: rules, by: priority}
      removeRule: {remove: rules, by: priority}
  firewallPolicies:
    initial: {parent: '{query.parentId}'}
    unique: [parent, shortName]
    transforms: {rules: byPriority}
    setterOnly: [rules]
    methods: *rules
