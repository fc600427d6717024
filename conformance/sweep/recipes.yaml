# What a schema does not say of a valid resource: by API, then by type names.
# The keys are those of recipe, and the $ forms those of resolve, in inputs_test.go.
aiplatform:
  IndexEndpointDeployedIndex:
    inputs: {dedicatedResources: {machineSpec: {machineType: e2-standard-2}, minReplicaCount: 1}}
    update: {dedicatedResources.requiredReplicaCount: 1}
artifactregistry:
  Repository: {inputs: {format: DOCKER}}
cloudkms:
  CryptoKey: {inputs: {purpose: ENCRYPT_DECRYPT}}
cloudresourcemanager:
  TagBinding: {inputs: {parent: //cloudresourcemanager.googleapis.com/projects/1004, tagValue: $$TagValue.name}}
  Project: {gone: DELETE_REQUESTED}
compute:
  RouterNat: {inputs: {sourceSubnetworkIpRangesToNat: ALL_SUBNETWORKS_ALL_IP_RANGES, natIpAllocateOption: AUTO_ONLY}}
  SharedVpcHost: {inputs: {project: 'host$#'}}
  SharedVpcService: {inputs: {project: $SharedVpcHost.project}}
  NetworkPeering: {inputs: {peerNetwork: $$Network.selfLink}}
  NetworkPeeringRoutesConfig: {inputs: {peering: $NetworkPeering.name}}
  DiskResourcePolicyAttachment RegionDiskResourcePolicyAttachment InstanceResourcePolicyAttachment:
    inputs: {resourcePolicy: $ResourcePolicy.selfLink}
  InstanceGroupMembership: {inputs: {instance: $Instance.selfLink}}
  FirewallPolicyRulePart NetworkFirewallPolicyRulePart RegionNetworkFirewallPolicyRulePart:
    inputs: {priority: 1234, action: allow, match.srcIpRanges: [10.0.0.0/8]}
  SecurityPolicyRulePart RegionSecurityPolicyRulePart OrganizationSecurityPolicyRulePart:
    inputs: {priority: 1234, action: allow, match.config.srcIpRanges: [10.0.0.0/8]}
  Autoscaler:
    inputs: {target: $$InstanceGroupManager.selfLink, autoscalingPolicy.maxNumReplicas: 3}
  RegionAutoscaler:
    inputs: {target: $$RegionInstanceGroupManager.selfLink, autoscalingPolicy.maxNumReplicas: 3}
  BackendBucket RegionBackendBucket: {inputs: {bucketName: assets}}
  Firewall: {inputs: {allowed: [{IPProtocol: tcp}], sourceTags: [a]}}
  ForwardingRule: {inputs: {target: $TargetPool.selfLink}}
  GlobalForwardingRule: {inputs: {target: $TargetHttpProxy.selfLink, portRange: '80'}}
  HealthCheck RegionHealthCheck: {inputs: {type: TCP, tcpHealthCheck.port: 80}}
  Image: {inputs: {sourceDisk: $Disk.selfLink}}
  Instance:
    inputs:
      machineType: zones/us-central1-a/machineTypes/e2-small
      disks: &disks [{boot: true, initializeParams: {sourceImage: projects/debian-cloud/global/images/family/debian-12}}]
      networkInterfaces: &interfaces [{network: global/networks/default}]
  InstanceGroupManager RegionInstanceGroupManager:
    inputs: {targetSize: 1, instanceTemplate: $InstanceTemplate.selfLink}
  InstanceTemplate RegionInstanceTemplate:
    inputs: {properties: {machineType: e2-small, disks: *disks, networkInterfaces: *interfaces}}
  MachineImage: {inputs: {sourceInstance: $Instance.selfLink}}
  Network: {inputs: {autoCreateSubnetworks: false}}
  NodeGroup: {inputs: {nodeTemplate: $NodeTemplate.selfLink}}
  NodeTemplate: {inputs: {nodeType: n2-node-80-640}}
  Reservation:
    inputs: {specificReservation: {count: 1, instanceProperties: {machineType: n2-standard-4}}}
    update: {specificReservation.count: 2}
  Route:
    inputs: {destRange: 10.9.0.0/16, network: $Network.selfLink, nextHopIp: 10.0.0.9}
  Router: {inputs: {network: $Network.selfLink}}
  Snapshot: {inputs: {sourceDisk: $Disk.selfLink}}
  RegionSnapshot: {inputs: {sourceDisk: $RegionDisk.selfLink}}
  SslCertificate RegionSslCertificate: {inputs: {type: MANAGED, managed.domains: [example.com]}}
  SslPolicy RegionSslPolicy: {update: {minTlsVersion: TLS_1_2}}
  Subnetwork: {inputs: {network: $Network.selfLink, ipCidrRange: 10.$#.0.0/24}}
  TargetHttpProxy: {inputs: {urlMap: $UrlMap.selfLink}}
  RegionTargetHttpProxy: {inputs: {urlMap: $RegionUrlMap.selfLink}, update: {urlMap: $$RegionUrlMap.selfLink}}
  TargetHttpsProxy: {inputs: {urlMap: $UrlMap.selfLink, sslCertificates: [$SslCertificate.selfLink]}}
  RegionTargetHttpsProxy: {inputs: {urlMap: $RegionUrlMap.selfLink, sslCertificates: [$RegionSslCertificate.selfLink]}}
  TargetPool: {update: {healthChecks: [$HttpHealthCheck.selfLink]}}
  TargetSslProxy TargetTcpProxy: {inputs: {service: $BackendService.selfLink}, update: {proxyHeader: PROXY_V1}}
  UrlMap: {inputs: {defaultService: $BackendService.selfLink}}
  RegionUrlMap: {inputs: {defaultService: $RegionBackendService.selfLink}}
container:
  Cluster ZoneCluster: {inputs: {initialNodeCount: 1}}
deploymentmanager:
  Deployment: {inputs: {target.config.content: 'resources: []'}}
dns:
  ManagedZone: {inputs: {dnsName: example.com.}}
  ResourceRecordSet:
    inputs: {name: www.example.com., type: A, ttl: 60, rrdatas: [192.0.2.1]}
    update: {ttl: 120}
  Change:
    inputs: {additions: [{name: api.example.com., type: A, ttl: 60, rrdatas: [192.0.2.2]}]}
iam:
  Role OrganizationRole: {gone: '"deleted":true'}
iap:
  V1IamMember V1IamBinding V1IamPolicy V1beta1IamMember V1beta1IamBinding V1beta1IamPolicy:
    inputs: {name: &web projects/1004/iap_web, v1Id: *web, v1beta1Id: *web}
osconfig:
  PatchDeployment: {inputs: {recurringSchedule: null}} # the document requires both schedules, which exclude each other
pubsub:
  Schema:
    inputs: {type: AVRO, definition: '"string"'}
  Subscription: {inputs: {topic: $Topic.name}}
secretmanager:
  Secret: {inputs: {replication.automatic: {}}}
  SecretVersion RegionalSecretVersion: {inputs: {secretData: sample}, gone: DESTROYED}
serviceusage:
  ServiceIdentity: {inputs: {service: pubsub.googleapis.com}}
  Service: {inputs: {service: pubsub.googleapis.com, disableOnDestroy: true}, gone: DISABLED}
sqladmin:
  Instance: {inputs: {settings.tier: db-f1-micro}}
storage:
  BucketObject: {inputs: {content: sample}}
apigee:
  OrganizationAddons OrganizationSyncAuthorization: {inputs: {organizationId: $Organization.name}}
servicenetworking:
  Connection:
    given:
      /compute.googleapis.com/compute/v1/projects/acme-prod/global/addresses:
        {name: first, purpose: VPC_PEERING, addressType: INTERNAL, prefixLength: 16, network: global/networks/default}
      /compute.googleapis.com/compute/beta/projects/acme-prod/global/addresses:
        {name: second, purpose: VPC_PEERING, addressType: INTERNAL, prefixLength: 16, network: global/networks/default}
    inputs: {network: default, reservedPeeringRanges: [first]}
    update: {reservedPeeringRanges: [second]}
spanner:
  Database: {inputs: {createStatement: CREATE DATABASE sample}}
