# What Purlin knows of Kubernetes that no schema states. Kinds are listed under their API group.
# The type Kind in quirks.go explains each key.

kinds:
  core:
    ConfigMap:
      names: subdomain
      sealed: [data, binaryData, immutable]
      exhaustive: true
      payload: [data, binaryData]
      inEveryNamespace: [kube-root-ca.crt, openshift-service-ca.crt, istio-ca-root-cert, istio-ca-crl]
    Endpoints:
      madeFor: Service
    Event:
      transient: true
    Namespace:
      names: label
      exhaustive: true
      atStake: everything in the namespace
      assigned: ['metadata.labels["kubernetes.io/metadata.name"]']
      holds: contents
    Node:
      names: subdomain
      ready: always # only a kubelet makes it ready
    PersistentVolume:
      # The server refuses a new source under the name spec.persistentvolumesource, which is no field
      # (ValidatePersistentVolumeUpdate in pkg/apis/core/validation).
      immutable:
        [spec.awsElasticBlockStore, spec.azureDisk, spec.azureFile, spec.cephfs, spec.cinder, spec.csi, spec.fc, spec.flexVolume,
         spec.flocker, spec.gcePersistentDisk, spec.glusterfs, spec.hostPath, spec.iscsi, spec.local, spec.nfs,
         spec.photonPersistentDisk, spec.portworxVolume, spec.quobyte, spec.rbd, spec.scaleIO, spec.storageos, spec.vsphereVolume,
         spec.nodeAffinity, spec.volumeMode]
    PersistentVolumeClaim:
      atStake: the data in its volume, unless that is retained
      immutable:
        [spec.accessModes, spec.dataSource, spec.dataSourceRef, spec.selector, spec.storageClassName, spec.volumeMode, spec.volumeName]
    Pod:
      names: subdomain
      immutable: [spec]
      podSpec: [spec]
      admissionSetsAccount: true
      ready: pod
    ReplicationController:
      names: subdomain
      podSpec: [spec, template, spec]
      ready: replicaSet
    Secret:
      names: subdomain
      immutable: [type]
      sealed: [data, stringData, immutable]
      plainText: stringData
      encoded: data
      payload: [data, binaryData]
      ready: secret
      readyWithoutPods: true
      accountIn: ['metadata.annotations["kubernetes.io/service-account.name"]'] # the token controller deletes it if that is missing
    Service:
      names: label
      immutable: [spec.clusterIP, spec.clusterIPs, spec.loadBalancerClass]
      assigned: [spec.clusterIP, spec.clusterIPs, spec.healthCheckNodePort, "spec.ports[*].nodePort"]
      sticky: {value: None, paths: [spec.clusterIP, spec.clusterIPs]} # only a new Service gets an address
      ready: service
    ServiceAccount:
      inEveryNamespace: [default]
      repeatable: [secrets]
  apiextensions.k8s.io:
    CustomResourceDefinition:
      names: fixed
      immutable: [spec.names.kind, spec.scope]
      atStake: every object of the kind it defines
      voidIfZero: [spec.preserveUnknownFields]
      defines: true
      ready: definition
      essential: true
      holds: instances
  apiregistration.k8s.io:
    APIService:
      names: fixed
  apps:
    DaemonSet:
      names: subdomain
      immutable: [spec.selector]
      podSpec: [spec, template, spec]
      ready: daemonSet
    Deployment:
      names: subdomain
      immutable: [spec.selector]
      podSpec: [spec, template, spec]
      ready: deployment
    ReplicaSet:
      names: subdomain
      immutable: [spec.selector]
      podSpec: [spec, template, spec]
      ready: replicaSet
    StatefulSet:
      names: subdomain
      immutable: [spec.podManagementPolicy, spec.selector, spec.serviceName, spec.volumeClaimTemplates]
      podSpec: [spec, template, spec]
      ready: statefulSet
      holds: templated
  batch:
    CronJob:
      podSpec: [spec, jobTemplate, spec, template, spec]
    Job:
      names: subdomain
      immutable:
        [spec.backoffLimitPerIndex, spec.completionMode, spec.completions, spec.managedBy, spec.podFailurePolicy, spec.selector,
         spec.successPolicy, spec.template]
      assigned: [metadata.labels, spec.selector, spec.template.metadata.labels]
      podSpec: [spec, template, spec]
      runsOnce: true
      expiresBy: [spec.ttlSecondsAfterFinished]
      ready: job
  cilium.io:
    CiliumEndpoint:
      transient: true
  coordination.k8s.io:
    Lease:
      transient: true
  discovery.k8s.io:
    EndpointSlice:
      mirrorsOwner: true
  events.k8s.io:
    Event:
      transient: true
  networking.k8s.io:
    IPAddress:
      names: fixed
    IngressClass:
      immutable: [spec.controller]
  node.k8s.io:
    RuntimeClass:
      immutable: [handler]
  rbac.authorization.k8s.io:
    ClusterRole:
      derived: rules
      derivedBy: aggregationRule
    ClusterRoleBinding:
      immutable: [roleRef]
    RoleBinding:
      immutable: [roleRef]
  scheduling.k8s.io:
    PriorityClass:
      immutable: [preemptionPolicy, value]
  storage.k8s.io:
    CSIDriver:
      immutable: [spec.attachRequired, spec.volumeLifecycleModes] # the server's refusal misspells the first
    VolumeAttachment:
      immutable: [spec]
    VolumeAttributesClass:
      immutable: [driverName, parameters] # refused as "forbidden", not as immutable
    StorageClass:
      immutable: [parameters, provisioner, reclaimPolicy, volumeBindingMode]

# Kinds that hold data themselves, or whose controller deletes data that they do not visibly own.
holdsData:
  core: [PersistentVolume, PersistentVolumeClaim]
  snapshot.storage.k8s.io: [VolumeSnapshot, VolumeSnapshotContent]
  groupsnapshot.storage.k8s.io: [VolumeGroupSnapshot, VolumeGroupSnapshotContent]
  # Storage
  objectbucket.io: [ObjectBucket, ObjectBucketClaim]
  objectstorage.k8s.io: [Bucket, BucketClaim]
  ceph.rook.io: [CephBlockPool, CephCluster, CephFilesystem, CephObjectStore]
  longhorn.io: [Backup, Snapshot, Volume]
  cdi.kubevirt.io: [DataVolume]
  # Databases and clusters
  acid.zalan.do: [postgresql]
  postgresql.cnpg.io: [Cluster]
  postgres-operator.crunchydata.com: [PostgresCluster]
  elasticsearch.k8s.elastic.co: [Elasticsearch]
  clickhouse.altinity.com: [ClickHouseInstallation]
  k8s.mariadb.com: [Database]
  cluster.x-k8s.io: [Cluster]
  # Config Connector, which deletes the Google resource with the object
  alloydb.cnrm.cloud.google.com: [AlloyDBCluster]
  artifactregistry.cnrm.cloud.google.com: [ArtifactRegistryRepository]
  bigquery.cnrm.cloud.google.com: [BigQueryDataset, BigQueryTable]
  bigtable.cnrm.cloud.google.com: [BigtableInstance, BigtableTable]
  compute.cnrm.cloud.google.com: [ComputeDisk, ComputeImage, ComputeInstance, ComputeReservation, ComputeSnapshot]
  container.cnrm.cloud.google.com: [ContainerCluster]
  filestore.cnrm.cloud.google.com: [FilestoreBackup, FilestoreInstance]
  kms.cnrm.cloud.google.com: [KMSCryptoKey]
  redis.cnrm.cloud.google.com: [RedisInstance]
  resourcemanager.cnrm.cloud.google.com: [Project]
  secretmanager.cnrm.cloud.google.com: [SecretManagerSecret]
  spanner.cnrm.cloud.google.com: [SpannerDatabase, SpannerInstance]
  sql.cnrm.cloud.google.com: [SQLDatabase, SQLInstance]
  storage.cnrm.cloud.google.com: [StorageBucket]

# The groups with a dot in their name that the API server itself serves.
builtinGroups:
  - admissionregistration.k8s.io
  - apiextensions.k8s.io
  - apiregistration.k8s.io
  - certificates.k8s.io
  - coordination.k8s.io
  - discovery.k8s.io
  - events.k8s.io
  - flowcontrol.apiserver.k8s.io
  - networking.k8s.io
  - node.k8s.io
  - rbac.authorization.k8s.io
  - resource.k8s.io
  - scheduling.k8s.io
  - storage.k8s.io

# Lists with keys whose order matters, in whatever kind they are: a variable can use an earlier
# one, and init containers and mutating webhooks run in turn.
orderedLists: [env, initContainers, webhooks]

# Lists in a Pod's spec in which the API server accepts a repeated key, though a server-side apply does not.
repeatableInPods:
  - containers[*].env
  - containers[*].ports
  - initContainers[*].env
  - initContainers[*].ports
  - hostAliases
  - imagePullSecrets

# Fields that a schema may call required though the API server does without, as for an HTTP header with no value. It judges them.
omittable: [apiGroup, lun, preference, served, serviceName, storage, value]

# Fields, in whatever kind, that keep their value when the program drops them, since that is how they pass to a controller.
handedOver:
  # An autoscaler may come later, or from another stack. Until it acts, the default of 1 would be an outage
  # (kubernetes.io, "Migrating Deployments and StatefulSets to horizontal autoscaling").
  - paths: [spec.replicas]
    subresource: scale
  # No call to the webhook would succeed until the injector acts.
  - paths: [spec.caBundle, spec.conversion.webhook.clientConfig.caBundle, "webhooks[*].clientConfig.caBundle"]
    annotations:
      - cert-manager.io/inject-apiserver-ca
      - cert-manager.io/inject-ca-from
      - cert-manager.io/inject-ca-from-secret
      - service.beta.openshift.io/inject-cabundle

# An import leaves out the fields of these managers, and these annotations.
controlPlaneManagers: [kube-apiserver, kube-controller-manager, kube-scheduler, kubelet]
controllerAnnotations: [deployment.kubernetes.io/revision]
