# What Google gives a field that a create leaves out, by API and type, in every version.
#
# Evidence: model-labelled from the APIs' field descriptions. The emulator gives the same values, and none has been checked
# against live Google Cloud. A default that depends on other fields, or that Google changes over time (a version, an image, a
# machine type), is not listed: the code keeps such a value. Nor is one that people want to see, such as a location.
#
# In a path * is any element of a list, and ? follows an object that means something even when it is empty.
# The value "*" is any value, for a field that Google always fills in and people do not set.
types:
  artifactregistry:Repository: {mode: STANDARD_REPOSITORY, vulnerabilityScanningConfig: {}}
  bigquery:Dataset: {maxTimeTravelHours: 168, type: DEFAULT}
  bigquery:Table: {schema.fields.*.policyTags: {}}
  bigtableadmin:Instance: {type: PRODUCTION}
  bigtableadmin:Cluster: {defaultStorageType: SSD}
  bigtableadmin:Table: {granularity: MILLIS}
  cloudfunctions:Function:
    serviceConfig.timeoutSeconds: 60
    serviceConfig.availableMemory: 256M
    serviceConfig.ingressSettings: ALLOW_ALL
    serviceConfig.allTrafficOnLatestRevision: true
  cloudkms:CryptoKey: {destroyScheduledDuration: 2592000s, versionTemplate: {algorithm: GOOGLE_SYMMETRIC_ENCRYPTION, protectionLevel: SOFTWARE}}
  cloudscheduler:Job:
    timeZone: Etc/UTC
    state: ENABLED
    httpTarget.httpMethod: POST
    httpTarget.headers.User-Agent: Google-Cloud-Scheduler
  compute:Address: &address {addressType: EXTERNAL, networkTier: PREMIUM}
  compute:GlobalAddress: *address
  compute:Autoscaler: &autoscaler
    autoscalingPolicy.coolDownPeriodSec: 60
    autoscalingPolicy.mode: "ON"
    autoscalingPolicy.cpuUtilization?.predictiveMethod: NONE
  compute:RegionAutoscaler: *autoscaler
  compute:BackendBucket: {enableCdn: false}
  compute:BackendService: &backendService
    timeoutSec: 30
    sessionAffinity: NONE
    connectionDraining.drainingTimeoutSec: 0
    port: 80
    enableCDN: false
    affinityCookieTtlSec: 0
    backends.*.capacityScaler: 1
  compute:RegionBackendService: *backendService
  compute:Disk: &disk {physicalBlockSizeBytes: 4096}
  compute:RegionDisk: *disk
  compute:Firewall: {direction: INGRESS, priority: 1000, disabled: false, logConfig.enable: false}
  compute:ForwardingRule: &forwardingRule {IPProtocol: TCP, networkTier: PREMIUM, loadBalancingScheme: EXTERNAL}
  compute:GlobalForwardingRule: *forwardingRule
  compute:HealthCheck: &healthCheck
    checkIntervalSec: 5
    timeoutSec: 5
    healthyThreshold: 2
    unhealthyThreshold: 2
    httpHealthCheck?.requestPath: /
    httpHealthCheck?.proxyHeader: NONE
    httpsHealthCheck?.requestPath: /
    httpsHealthCheck?.proxyHeader: NONE
    tcpHealthCheck?.proxyHeader: NONE
  compute:RegionHealthCheck: *healthCheck
  compute:HttpHealthCheck: {checkIntervalSec: 5, timeoutSec: 5, healthyThreshold: 2, unhealthyThreshold: 2, port: 80, requestPath: /}
  compute:Image: {sourceType: RAW}
  compute:Instance:
    deletionProtection: false
    canIpForward: false
    tags: {}
    metadata: {}
    scheduling: {provisioningModel: STANDARD, automaticRestart: true, onHostMaintenance: MIGRATE, preemptible: false}
    disks.*.type: PERSISTENT
    disks.*.mode: READ_WRITE
    networkInterfaces.*.accessConfigs.*.type: ONE_TO_ONE_NAT
    networkInterfaces.*.accessConfigs.*.name: external-nat
  compute:InstanceGroupManager: &manager
    listManagedInstancesResults: PAGELESS
    updatePolicy.type: OPPORTUNISTIC
    updatePolicy.minimalAction: REPLACE
    updatePolicy.replacementMethod: SUBSTITUTE
    distributionPolicy.targetShape: EVEN
    instanceFlexibilityPolicy: {}
    instanceLifecyclePolicy: {}
    standbyPolicy: {}
    statefulPolicy.preservedState: {}
    versions.*.name: ""
    versions.*.targetSize: {}
  compute:RegionInstanceGroupManager: *manager
  compute:InstanceTemplate: &template
    properties?.scheduling: {automaticRestart: true, onHostMaintenance: MIGRATE, preemptible: false}
    properties.disks.*.type: PERSISTENT
    properties.disks.*.mode: READ_WRITE
    properties?.metadata: {}
    properties?.tags: {}
    properties.networkInterfaces.*.accessConfigs.*.type: ONE_TO_ONE_NAT
  compute:RegionInstanceTemplate: *template
  compute:Network:
    mtu: 1460
    networkFirewallPolicyEnforcementOrder: AFTER_CLASSIC_FIREWALL
    routingConfig.routingMode: REGIONAL
    routingConfig.bgpBestPathSelectionMode: LEGACY
  compute:NetworkPeering:
    exportCustomRoutes: false
    importCustomRoutes: false
    exportSubnetRoutesWithPublicIp: true
    importSubnetRoutesWithPublicIp: false
    stackType: IPV4_ONLY
    updateStrategy: INDEPENDENT
  compute:NodeGroup: {maintenancePolicy: DEFAULT, shareSettings.shareType: LOCAL}
  compute:NodeTemplate: {serverBinding.type: RESTART_NODE_ON_ANY_SERVER}
  compute:Reservation:
    shareSettings.shareType: LOCAL
    reservationSharingPolicy.serviceShareType: DISALLOW_ALL
    specificReservationRequired: false
  compute:Route: {priority: 1000}
  compute:Router:
    encryptedInterconnectRouter: false
    bgp?.advertiseMode: DEFAULT
    bgp?.keepaliveInterval: 20
    nats.*.type: PUBLIC
    nats.*.endpointTypes: [ENDPOINT_TYPE_VM]
  compute:RouterNat:
    type: PUBLIC
    endpointTypes: [ENDPOINT_TYPE_VM]
    icmpIdleTimeoutSec: 30
    udpIdleTimeoutSec: 30
    tcpEstablishedIdleTimeoutSec: 1200
    tcpTransitoryIdleTimeoutSec: 30
    tcpTimeWaitTimeoutSec: 120
  compute:SecurityPolicy: {type: CLOUD_ARMOR, rules.*.preview: false, rules.*.headerAction: {}}
  compute:SslCertificate: {type: SELF_MANAGED}
  compute:SslPolicy: {profile: COMPATIBLE, minTlsVersion: TLS_1_0}
  compute:Subnetwork:
    purpose: PRIVATE
    stackType: IPV4_ONLY
    privateIpGoogleAccess: false
    privateIpv6GoogleAccess: DISABLE_GOOGLE_ACCESS
    logConfig: {enable: false}
    logConfig.aggregationInterval: INTERVAL_5_SEC
    logConfig.flowSampling: 0.5
  compute:TargetHttpsProxy: {quicOverride: NONE, tlsEarlyData: DISABLED}
  compute:TargetPool: {sessionAffinity: NONE}
  compute:TargetSslProxy: {proxyHeader: NONE}
  compute:TargetTcpProxy: {proxyHeader: NONE}
  container:Cluster:
    loggingService: logging.googleapis.com/kubernetes
    monitoringService: monitoring.googleapis.com/kubernetes
    defaultMaxPodsConstraint.maxPodsPerNode: 110
    databaseEncryption.state: DECRYPTED
    autopilot: {}
    autoscaling: {}
    binaryAuthorization: {}
    controlPlaneEndpointsConfig.dnsEndpointConfig: {}
    controlPlaneEndpointsConfig.ipEndpointsConfig?.authorizedNetworksConfig: {}
    legacyAbac: {}
    maintenancePolicy.window: {}
    masterAuth: {}
    networkConfig: {}
    networkPolicy: {}
    notificationConfig.pubsub: {}
  container:NodePool:
    config.diskSizeGb: 100
    config.serviceAccount: default
    config.loggingConfig.variantConfig: {}
    networkConfig: {}
    management: {autoRepair: true, autoUpgrade: true}
    upgradeSettings: {maxSurge: 1, strategy: SURGE}
  dns:ManagedZone: {visibility: public, cloudLoggingConfig: {}, nameServers: "*", creationTime: "*"}
  iam:ServiceAccount: {name: "*"}
  iam:Key: {keyAlgorithm: KEY_ALG_RSA_2048, privateKeyType: TYPE_GOOGLE_CREDENTIALS_FILE}
  logging:Bucket: {retentionDays: 30}
  logging:Metric: {metricDescriptor: {metricKind: DELTA, valueType: INT64, unit: "1"}}
  monitoring:AlertPolicy: {enabled: true, "documentation?.mimeType": text/markdown}
  monitoring:NotificationChannel: {enabled: true}
  monitoring:UptimeCheckConfig: {period: 60s, checkerType: STATIC_IP_CHECKERS, "httpCheck?.path": /, "httpCheck?.requestMethod": GET}
  pubsub:Subscription:
    ackDeadlineSeconds: 10
    messageRetentionDuration: 604800s
    expirationPolicy: {ttl: 2678400s}
    pushConfig: {}
    deadLetterPolicy?.maxDeliveryAttempts: 5
    retryPolicy?.minimumBackoff: 10s
    retryPolicy?.maximumBackoff: 600s
  redis:Instance:
    connectMode: DIRECT_PEERING
    transitEncryptionMode: DISABLED
    readReplicasMode: READ_REPLICAS_DISABLED
    persistenceConfig.persistenceMode: DISABLED
  redis:Cluster: {authorizationMode: AUTH_MODE_DISABLED, transitEncryptionMode: TRANSIT_ENCRYPTION_MODE_DISABLED}
  run:Job:
    template?.taskCount: 1
    template.template?.maxRetries: 3
    template.template?.timeout: 600s
    template.template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
  run:Service:
    ingress: INGRESS_TRAFFIC_ALL
    traffic: [{percent: 100, type: TRAFFIC_TARGET_ALLOCATION_TYPE_LATEST}]
    template?.timeout: 300s
    template?.maxInstanceRequestConcurrency: 80
    template.containers.*.resources.limits: {cpu: 1000m, memory: 512Mi}
  spanner:Database: {databaseDialect: GOOGLE_STANDARD_SQL, versionRetentionPeriod: 1h}
  sqladmin:Instance:
    instanceType: CLOUD_SQL_INSTANCE
    backendType: SECOND_GEN
    settings?.activationPolicy: ALWAYS
    settings?.availabilityType: ZONAL
    settings?.dataDiskType: PD_SSD
    settings?.pricingPlan: PER_USE
    settings?.connectorEnforcement: NOT_REQUIRED
    settings?.deletionProtectionEnabled: false
    settings?.storageAutoResize: true
    settings?.enableGoogleMlIntegration: false
    settings?.retainBackupsOnDelete: false
    settings?.backupConfiguration.backupRetentionSettings: {retainedBackups: 7, retentionUnit: COUNT}
    settings?.ipConfiguration.sslMode: ALLOW_UNENCRYPTED_AND_ENCRYPTED
  storage:Bucket:
    storageClass: STANDARD
    rpo: DEFAULT
    locationType: "*"
    iamConfiguration.publicAccessPrevention: inherited
    iamConfiguration.uniformBucketLevelAccess.enabled: false
    iamConfiguration.bucketPolicyOnly.enabled: "*" # the older name of the field above
    softDeletePolicy.retentionDurationSeconds: 604800
    softDeletePolicy.effectiveTime: "*"
    autoclass.terminalStorageClass: NEARLINE
