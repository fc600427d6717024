# What people call things, and the types that they mean, best first. An entry that ends
# in / or : stands for every token that starts so, with or without its package.
cloud, gcp: ["google-native:"]
k8s, kube: ["kubernetes:"]

# Compute
compute engine, gce: [compute/v1:Instance, compute/]
vm, virtual machine: [compute/v1:Instance, compute/v1:InstanceTemplate]
mig, managed instance group: [compute/v1:InstanceGroupManager, compute/v1:RegionInstanceGroupManager]
persistent disk: [compute/v1:Disk, compute/v1:RegionDisk]
gke, kubernetes engine, kubernetes cluster, autopilot: [container/v1:Cluster, container/v1:NodePool, container/]
cloud run, cloudrun: [run/v2:Service, run/v2:Job, run/]
serverless: [run/v2:Service, cloudfunctions/v2:Function, vpcaccess/v1:Connector]
cloud functions, cloud function, functions, gcf: [cloudfunctions/v2:Function, cloudfunctions/]
app engine, gae: [appengine/]

# Networks
vpc: [compute/v1:Network, compute/v1:Subnetwork]
subnet: [compute/v1:Subnetwork]
firewall rule: [compute/v1:Firewall]
ip, ip address, static ip: [compute/v1:Address, compute/v1:GlobalAddress]
nat, cloud nat: [compute/v1:Router]
load balancer, load balancing, loadbalancer, lb: [compute/v1:GlobalForwardingRule, compute/v1:ForwardingRule, compute/v1:BackendService,
  compute/v1:UrlMap, compute/v1:TargetHttpsProxy, compute/v1:TargetHttpProxy, compute/v1:HealthCheck]
cdn: [compute/v1:BackendBucket, compute/v1:BackendService]
armor, waf: [compute/v1:SecurityPolicy]
neg: [compute/v1:NetworkEndpointGroup, compute/v1:RegionNetworkEndpointGroup]
private service connect, psc: [compute/v1:ServiceAttachment, compute/v1:ForwardingRule]
dns: [dns/v1:ManagedZone, dns/v1:ResourceRecordSet]
tls: [certificatemanager/v1:Certificate, compute/v1:SslCertificate]
service controls, vpc sc: [accesscontextmanager/v1:ServicePerimeter, accesscontextmanager/]

# Data
gcs, cloud storage, object storage: [storage/v1:Bucket, storage/v1:BucketObject, storage/]
cloud sql, cloudsql, sql, mysql, sql server: [sqladmin/v1:Instance, sqladmin/v1:Database, sqladmin/v1:User, sqladmin/]
postgres, postgresql: [sqladmin/v1:Instance, sqladmin/v1:Database, sqladmin/v1:User, alloydb/v1:Cluster, alloydb/v1:Instance, alloydb/v1:User]
db: [sqladmin/v1:Instance, sqladmin/v1:Database, spanner/v1:Database, firestore/v1:Database]
memorystore: [redis/v1:Instance, redis/, memcache/]
filestore, nfs: [file/v1:Instance, file/]
bq, bigquery, big query: [bigquery/v2:Dataset, bigquery/v2:Table, bigquery/]
bigtable: [bigtableadmin/v2:Instance, bigtableadmin/v2:Table]
pubsub, pub/sub, pub sub: [pubsub/v1:Topic, pubsub/v1:Subscription, pubsub/]
airflow: [composer/]
spark, hadoop: [dataproc/v1:Cluster, dataproc/]
vertex, vertex ai: [aiplatform/]

# Identity and operations
service account, serviceaccount: [iam/v1:ServiceAccount, iam/v1:Key]
grant, permission, permissions: [cloudresourcemanager/v3:ProjectIamMember, cloudresourcemanager/v3:ProjectIamBinding, iam/v1:Role]
project: [cloudresourcemanager/v3:Project]
folder: [cloudresourcemanager/v3:Folder]
enable, enable api: [serviceusage/v1:Service]
secret, secrets, secret manager: [secretmanager/v1:Secret, secretmanager/v1:SecretVersion]
kms, cmek: [cloudkms/v1:KeyRing, cloudkms/v1:CryptoKey]
workload identity federation, wif, oidc: [iam/v1:WorkloadIdentityPool, iam/v1:Provider]
docker, container registry, gcr, artifact registry: [artifactregistry/v1:Repository]
cron: [cloudscheduler/v1:Job, "kubernetes:batch/v1:CronJob"]
alert, alerting: [monitoring/v3:AlertPolicy, monitoring/v3:NotificationChannel]
slo: [monitoring/v3:ServiceLevelObjective]
logs: [logging/v2:Sink, logging/v2:Bucket, logging/v2:Metric]
stackdriver: [monitoring/, logging/]

# Kubernetes
crd: [apiextensions.k8s.io/v1:CustomResourceDefinition]
hpa: [autoscaling/v2:HorizontalPodAutoscaler]
pdb: [policy/v1:PodDisruptionBudget]
pv: [core/v1:PersistentVolume]
pvc: [core/v1:PersistentVolumeClaim]
svc: [core/v1:Service]
