# What goes with an object when it is deleted. Kinds are listed under their API group.

# Kinds that hold data themselves, or whose controller deletes data that they do not visibly own.
data:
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

# Kinds that only record what is going on, and so never count against their namespace.
passing:
  core: [Event]
  events.k8s.io: [Event]
  coordination.k8s.io: [Lease]
  cilium.io: [CiliumEndpoint]

# What a cluster puts in every namespace, by kind and name.
defaults:
  ServiceAccount: [default]
  ConfigMap: [kube-root-ca.crt, openshift-service-ca.crt, istio-ca-root-cert, istio-ca-crl]
