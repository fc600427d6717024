# What people call things, and the types that they mean, best first. An entry that ends
# in / or : stands for every token that starts so, with or without its package.
cloud, gcp, google: ["google-native:"]
k8s, kube: ["kubernetes:"]

# Compute
compute engine, gce: [compute/v1:Instance, compute/]
vm, virtual machine: [compute/v1:Instance, compute/v1:InstanceTemplate]
mig, managed instance group: [compute/v1:InstanceGroupManager, compute/v1:RegionInstanceGroupManager]
persistent disk: [compute/v1:Disk, compute/v1:RegionDisk]
gke, kubernetes engine, kubernetes cluster, autopilot: [container/v1:Cluster, container/v1:NodePool, container/]
cloud run, cloudrun: [run/v2:Service, run/v2:Job, run/]
serverless: [run/v2:Service, cloudfunctions/v2:Function, vpcaccess/v1:Connector]
cloud functions, cloud function, functions, gcf, lambda: [cloudfunctions/v2:Function, cloudfunctions/]
app engine, gae: [appengine/]

# Networks
vpc, virtual network, vpc network: [compute/v1:Network, compute/v1:Subnetwork]
subnet: [compute/v1:Subnetwork]
firewall rule, security group: [compute/v1:Firewall]
ip, ip address, static ip, external ip, public ip, reserved ip, elastic ip: [compute/v1:Address, compute/v1:GlobalAddress]
nat, cloud nat, nat gateway: [compute/v1:RouterNat, compute/v1:Router]
load balancer, load balancing, loadbalancer, lb, https load balancer, http load balancer, application load balancer, alb: [compute/v1:GlobalForwardingRule, compute/v1:ForwardingRule, compute/v1:BackendService,
  compute/v1:UrlMap, compute/v1:TargetHttpsProxy, compute/v1:TargetHttpProxy, compute/v1:HealthCheck]
cdn: [compute/v1:BackendBucket, compute/v1:BackendService]
armor, waf: [compute/v1:SecurityPolicy]
neg: [compute/v1:NetworkEndpointGroup, compute/v1:RegionNetworkEndpointGroup]
private service connect, psc: [compute/v1:ServiceAttachment, compute/v1:ForwardingRule]
dns: [dns/v1:ManagedZone, dns/v1:ResourceRecordSet]
dns record, cname: [dns/v1:ResourceRecordSet]
custom domain: [run/v1:DomainMapping, dns/v1:ResourceRecordSet, compute/v1:SslCertificate]
vpn: [compute/v1:VpnGateway, compute/v1:VpnTunnel]
private services access, private service access, psa: [servicenetworking/v1:Connection, compute/v1:GlobalAddress]
internal load balancer, ilb, network load balancer, nlb: [compute/v1:ForwardingRule, compute/v1:RegionBackendService,
  compute/v1:RegionHealthCheck]
tls, cert, https certificate, tls certificate: [certificatemanager/v1:Certificate, compute/v1:SslCertificate]
managed certificate, managed cert, managed ssl certificate, ssl cert: [compute/v1:SslCertificate, certificatemanager/v1:Certificate,
  certificatemanager/v1:DnsAuthorization, certificatemanager/v1:CertificateMap]
service controls, vpc sc: [accesscontextmanager/v1:ServicePerimeter, accesscontextmanager/]

# Data
gcs, cloud storage, object storage, s3: [storage/v1:Bucket, storage/v1:BucketObject, storage/]
bucket, buckets: [storage/v1:Bucket]
cloud sql, cloudsql, sql, mysql, sql server: [sqladmin/v1:Instance, sqladmin/v1:Database, sqladmin/v1:User, sqladmin/]
postgres, postgresql: [sqladmin/v1:Instance, sqladmin/v1:Database, sqladmin/v1:User, alloydb/v1:Cluster, alloydb/v1:Instance, alloydb/v1:User]
db, database: [sqladmin/v1:Instance, sqladmin/v1:Database, spanner/v1:Database, firestore/v1:Database]
memorystore, redis, cache: [redis/v1:Instance, redis/]
memcached: [memcache/]
filestore, nfs: [file/v1:Instance, file/]
bq, bigquery, big query: [bigquery/v2:Dataset, bigquery/v2:Table, bigquery/]
bigtable: [bigtableadmin/v2:Instance, bigtableadmin/v2:Table]
pubsub, pub/sub, pub sub: [pubsub/v1:Topic, pubsub/v1:Subscription, pubsub/]
airflow: [composer/]
spark, hadoop: [dataproc/v1:Cluster, dataproc/]
vertex, vertex ai: [aiplatform/]

# Identity and operations
service account, serviceaccount, sa: [iam/v1:ServiceAccount, iam/v1:Key]
iam, grant, permission, permissions: [cloudresourcemanager/v3:ProjectIamMember, cloudresourcemanager/v3:ProjectIamBinding, iam/v1:Role]
project: [cloudresourcemanager/v3:Project]
folder: [cloudresourcemanager/v3:Folder]
enable, enable api: [serviceusage/v1:Service]
secret, secrets, secret manager: [secretmanager/v1:Secret, secretmanager/v1:SecretVersion]
kms, cmek: [cloudkms/v1:KeyRing, cloudkms/v1:CryptoKey]
workload identity: [iam/v1:WorkloadIdentityPool, iam/v1:Provider, iam/v1:ServiceAccountIamMember, container/v1:Cluster,
  core/v1:ServiceAccount]
encryption key: [cloudkms/v1:CryptoKey, cloudkms/v1:KeyRing]
custom role: [iam/v1:Role, iam/v1:OrganizationRole]
queue, message queue: [cloudtasks/v2:Queue, pubsub/v1:Topic, pubsub/v1:Subscription]
workload identity federation, wif, oidc, github actions: [iam/v1:WorkloadIdentityPool, iam/v1:Provider]
docker, container registry, gcr, artifact registry: [artifactregistry/v1:Repository]
cron, schedule, scheduled job: [cloudscheduler/v1:Job, "kubernetes:batch/v1:CronJob"]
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
