# How `purlin adopt project` and `purlin unmanaged` find each API's objects, and which of them are not the user's.
# docs/quirks.md explains the keys. A project adds its own under `survey` in its rule file for the API.

common:
  places:
    evidence: judgment
    known:
      multiRegions: [global, us, eu, europe, asia]
      regions: [
        africa-south1, asia-east1, asia-east2, asia-northeast1, asia-northeast2, asia-northeast3, asia-south1, asia-south2,
        asia-southeast1, asia-southeast2, asia-southeast3, australia-southeast1, australia-southeast2, europe-central2, europe-north1,
        europe-north2, europe-southwest1, europe-west1, europe-west10, europe-west12, europe-west2, europe-west3, europe-west4,
        europe-west6, europe-west8, europe-west9, me-central1, me-central2, me-west1, northamerica-northeast1, northamerica-northeast2,
        northamerica-south1, southamerica-east1, southamerica-west1, us-central1, us-east1, us-east4, us-east5, us-south1, us-west1,
        us-west2, us-west3, us-west4]
  skip:
    - evidence: judgment records of work that was done, and what applications write
      types: [Backup, BackupRun, Execution, Session, Conversation, Revision, Rollout, Trial, Occurrence, LocationOccurrence]
  leaveOut:
    - {evidence: judgment, when: {labels.goog-managed-by: 'cloudfunctions|cloudbuild|eventarc|firebase-app-hosting'}, reason: another service makes it}
    - {evidence: judgment, when: {labels.goog-composer-environment: .+}, reason: a Composer environment makes it}
    - {evidence: judgment, when: {resourceLabels.goog-composer-environment: .+}, reason: a Composer environment makes it}
    - {evidence: judgment, when: {labels.managed-by-cnrm: 'true'}, reason: Config Connector manages it}

aiplatform:
  skip:
    - evidence: judgment jobs, and data
      types: [
        Artifact, BatchPredictionJob, CachedContent, Context, CustomJob, DataLabelingJob, DatasetVersion, EvaluationItem, EvaluationRun,
        Experiment, FeatureMonitorJob, HyperparameterTuningJob, InteractionsHttp, Memory, MetadataSchema, ModelMonitoringJob, NasJob,
        NotebookExecutionJob, PipelineJob, ReasoningEngineMemory, SandboxEnvironment, Study, TrainingPipeline, TuningJob]
  leaveOut: [{evidence: judgment, types: [MetadataStore], when: {name: .*/default}, reason: Vertex AI makes it at first use}]
alloydb:
  leaveOut: [{evidence: judgment, types: [User], when: {name: '.*/(postgres|alloydb\w+)'}, reason: a cluster starts with it}]
apikeys:
  places: {evidence: discovery keys are global, known: {locations: [global]}}
  leaveOut: [{evidence: judgment, when: {displayName: '.*\(auto created by Firebase\)'}, reason: Firebase makes it}]
appengine:
  skip: [{evidence: judgment deployments of code and twins of other types, types: [Version, ApplicationAuthorizedCertificate, ApplicationDomainMapping]}]
  lists:
    App: {evidence: discovery its id is the project's, method: apps.get, path: 'v1/apps/{project}', id: 'apps/{project}'}
  leaveOut:
    - {evidence: discovery, types: [IngressRule], when: {priority: '2147483647'}, reason: each app has this default rule}
    - {evidence: discovery, types: [AuthorizedCertificate], when: {managedCertificate.status: .+}, reason: App Engine renews it}
artifactregistry:
  skip: [{evidence: judgment the contents of a repository, types: [Attachment, Tag]}]
  leaveOut:
    - {evidence: judgment, types: [Repository], when: {name: '.*/(gcf-artifacts|gae-standard|gae-flexible|cloud-run-source-deploy)'}, reason: a build from source makes it}
batch:
  skip: [{evidence: judgment, types: [Job]}]
bigquery:
  skip:
    - {evidence: judgment, types: [Job]}
    - {evidence: discovery a dataset's access list holds them, types: [DatasetIamMember]}
bigqueryconnection:
  lists: {Connection: {evidence: discovery pageSize is required, query: {pageSize: '1000'}}}
bigtableadmin:
  leaveOut:
    - {evidence: discovery, types: [Cluster], reason: it is one of its instance's clusters}
    - {evidence: judgment, types: [AppProfile], when: {name: .*/default}, reason: an instance starts with it}
cloudbilling:
  lists:
    ProjectBillingInfo:
      {evidence: discovery, method: projects.getBillingInfo, path: 'v1/projects/{project}/billingInfo', only: {billingAccountName: .+}, id: 'projects/{project}/billingInfo'}
cloudbuild:
  skip: [{evidence: judgment, types: [Build, GlobalBuild]}]
  lists: {Trigger: {evidence: discovery projectId is required, query: {projectId: '{project}'}}}
clouddeploy:
  skip: [{evidence: judgment, types: [Release]}]
cloudfunctions:
  lists: {Function: {evidence: discovery v2 lists both generations, versions: {v1: {environment: GEN_1}}}}
  makes:
    - {evidence: discovery, owner: Function, types: ['run:Service'], link: serviceConfig.service, reason: a function makes it}
    - {evidence: discovery, owner: Function, types: ['eventarc:Trigger'], link: eventTrigger.trigger, reason: a function makes it}
cloudkms:
  skip: [{evidence: judgment a key makes and rotates its versions, types: [CryptoKeyVersion, ImportJob, Proposal]}]
  leaveOut: [{evidence: judgment, types: [KeyRing], when: {name: .*/autokey}, reason: Autokey makes it}]
cloudresourcemanager:
  lists:
    Project: {evidence: judgment it is known to exist, id: 'projects/{project}'}
    Lien: {evidence: discovery, query: {parent: 'projects/{number}'}}
    TagKey: {evidence: discovery, query: {parent: 'projects/{number}'}}
    TagValue: {evidence: discovery, under: 'cloudresourcemanager:TagKey', query: {parent: '{parent}'}}
    TagBinding:
      evidence: discovery
      method: tagBindings.list
      path: v3/tagBindings
      query: {parent: '//cloudresourcemanager.googleapis.com/projects/{number}'}
      in: tagBindings[*]
      id: 'tagBindings/%2F%2Fcloudresourcemanager.googleapis.com%2Fprojects%2F{number}/tagValues/{.tagValue}'
  leaveOut:
    - {evidence: judgment, types: [Project], open: true, reason: 'it is the project itself, which `purlin import` can adopt'}
    - evidence: judgment
      types: [ProjectIamMember]
      when: {role: roles/owner}
      withhold: true
      reason: a destroy would revoke it and could lock everyone out; `purlin import` can adopt it
    - {evidence: judgment, types: [Lien], when: {origin: '.*\.googleapis\.com'}, reason: a Google service places it}
    - evidence: judgment
      types: [ProjectIamMember]
      when:
        role: 'roles/(\w+\.\w*[sS]erviceAgent|firebaserules\.system)'
        member: 'serviceAccount:(service-{number}|[a-z]+-{number}|[a-z]?{number}(-\w+)?)@.*gserviceaccount\.com'
      reason: Google grants it to a service agent
    - evidence: judgment
      types: [ProjectIamMember]
      when:
        role: roles/(editor|cloudbuild\.builds\.builder)
        member: 'serviceAccount:({number}@cloudservices|{number}-compute@developer|{project}@appspot|{number}@cloudbuild|service-{number}@containerregistry\.iam)\.gserviceaccount\.com'
      reason: Google grants it to a default account
cloudscheduler:
  leaveOut: [{evidence: judgment, when: {name: .*/firebase-schedule-.+}, reason: Firebase makes it}]
cloudtasks:
  skip: [{evidence: judgment, types: [Task]}]
compute:
  places: {evidence: discovery, noWildcard: true, filters: true}
  skip: [{evidence: judgment requests for work, types: [InstanceGroupManagerResizeRequest, RegionInstanceGroupManagerResizeRequest]}]
  lists:
    NetworkPeering: {evidence: discovery, in: 'peerings[*]', id: '{parent}/peerings/{.name}'}
    SharedVpcHost:
      {evidence: discovery, method: projects.get, path: 'projects/{project}', only: {xpnProjectStatus: HOST}, id: 'projects/{project}/xpnHost'}
    SharedVpcService:
      {evidence: discovery, method: projects.getXpnResources, path: 'projects/{project}/getXpnResources', in: 'resources[*]', id: '{parent}/projects/{.id}'}
    InstanceGroupMembership:
      {evidence: discovery, method: instanceGroups.listInstances, path: '{parent}/listInstances', in: 'items[*]', id: '{parent}/members/{.instance}'}
    ZoneNetworkEndpoint:
      evidence: discovery
      ifParent: {networkEndpointType: GCE_VM_IP_PORT|NON_GCP_PRIVATE_IP_PORT}
      method: networkEndpointGroups.listNetworkEndpoints
      path: '{parent}/listNetworkEndpoints'
      in: items[*].networkEndpoint
      id: '{parent}/addresses/{.ipAddress}/ports/{.port}'
    RegionNetworkEndpoint:
      evidence: discovery
      ifParent: {networkEndpointType: INTERNET_FQDN_PORT}
      method: regionNetworkEndpointGroups.listNetworkEndpoints
      path: '{parent}/listNetworkEndpoints'
      in: items[*].networkEndpoint
      id: '{parent}/hosts/{.fqdn}/ports/{.port}'
    GlobalNetworkEndpoint:
      {evidence: discovery, method: globalNetworkEndpointGroups.listNetworkEndpoints, path: '{parent}/listNetworkEndpoints', in: 'items[*]', id: '{parent}/endpoint'}
  leaveOut:
    - evidence: judgment
      types: [Network]
      when: {name: default, description: Default network for the project}
      open: true
      reason: a project starts with it
    - evidence: judgment
      types: [Firewall]
      when: {name: default-allow-(icmp|internal|rdp|ssh), network: .*/default, priority: '65534'}
      reason: a project starts with it
    - {evidence: judgment, types: [Route], when: {name: '(default|peering)-route-(r-)?[0-9a-f]{16}'}, reason: a network makes it}
    - {evidence: discovery, types: [Route], when: {nextHopNetwork: .+}, reason: a network makes it}
    - {evidence: discovery, types: [Route], when: {nextHopPeering: .+}, reason: a network makes it}
    - {evidence: discovery, types: [Route], when: {nextHopHub: .+}, reason: a hub makes it}
    - evidence: judgment
      types: [NetworkPeering]
      when: {name: '.*-googleapis-com|redis-peer-\d+|filestore-peer-\d+|gke-n[0-9a-f]+-.*-peer'}
      reason: a Google service makes it
    - {evidence: discovery, types: [Address], when: {purpose: NAT_AUTO|SERVERLESS|DNS_RESOLVER}, reason: a Google service reserves it}
    - evidence: judgment
      types: [Instance]
      when: {'metadata.items[*].key': created-by, 'metadata.items[*].value': projects/.+/instanceGroupManagers/.+}
      reason: an instance group makes it
    - {evidence: discovery, types: [Snapshot, RegionSnapshot], when: {autoCreated: 'true'}, reason: a schedule makes it}
    - {evidence: judgment, types: [Instance, Disk, InstanceTemplate, RegionInstanceTemplate], when: {labels.goog-gke-node: .*}, reason: &gke a cluster makes it}
    - {evidence: judgment, types: [Disk, RegionDisk], when: {labels.goog-gke-volume: .*}, reason: *gke}
    - {evidence: judgment, types: [InstanceTemplate, RegionInstanceTemplate], when: {properties.labels.goog-gke-node: .*}, reason: *gke}
    - {evidence: judgment, types: [InstanceGroupManager, InstanceGroup], when: {name: 'gk[e3]-.+-[0-9a-f]{8}-grp'}, reason: *gke}
    - evidence: judgment
      types: [Firewall]
      when: {name: 'gk[e3]-.+-[0-9a-f]{8}-(all|vms|ssh|master|inkubelet|exkubelet|mcsd)|k8s-fw-(l7-.*|a[0-9a-f]{31})|k8s-[0-9a-f]{16}-node(-http)?-hc'}
      reason: *gke
    - {evidence: judgment, types: [Route], when: {description: k8s-node-route}, reason: *gke}
    - {evidence: judgment, types: [Subnetwork, Address, ForwardingRule], when: {name: 'gk[e3]-.+-[0-9a-f]{8}-[0-9a-f]{8}-pe|gk[e3]-.+-[0-9a-f]{8}-pe-subnet'}, reason: *gke}
    - {evidence: judgment, when: {description: '\{.*"(networking\.gke\.io/|kubernetes\.io/|cluster-uid).*'}, reason: *gke}
    - evidence: judgment
      when: {name: 'k8s[12]-([a-z]{2}-)?[0-9a-z]{8}-.+|k8s-[a-z]{2,3}-.*-[0-9a-f]{16}|k8s-[0-9a-f]{16}-node|gke(mc)?g(w)?\d-[0-9a-z]{4}-.+|mcrt-[-0-9a-f]{36}'}
      reason: *gke
    - {evidence: judgment, when: {labels.goog-dataproc-cluster-name: .+}, reason: a Dataproc cluster makes it}
    - {evidence: judgment, when: {labels.dataflow_job_id: .+}, reason: a Dataflow job makes it}
    - {evidence: judgment, types: [Instance, Disk], when: {labels.notebooks-product: .+}, reason: a notebook makes it}
    - {evidence: judgment, types: [Firewall], when: {name: aet-.+}, reason: a VPC connector makes it}
  makes:
    - evidence: discovery
      owner: Network
      when: {autoCreateSubnetworks: 'true'}
      types: ['compute:Subnetwork']
      each: subnetworks[*]
      namesake: true
      reason: a network in automatic mode makes it
    - &boot {evidence: discovery, owner: Instance, types: ['compute:Disk'], each: 'disks[*]', if: {boot: 'true'}, link: source, namesake: true, reason: it is an instance's boot disk}
    - {<<: *boot, if: {boot: 'true', autoDelete: 'true'}, namesake: false}
    - {<<: *boot, when: {'metadata.items[*].key': created-by}, if: {type: PERSISTENT, autoDelete: 'true'}, namesake: false, reason: an instance group makes it}
    - {evidence: discovery, owner: InstanceGroupManager, types: ['compute:InstanceGroup'], link: instanceGroup, closed: true, reason: its manager makes it}
connectors:
  skip: [{evidence: judgment, types: [Entity, EndUserAuthentication]}]
contactcenterinsights:
  skip: [{evidence: judgment, types: [Issue, DatasetFeedbackLabel, AuthorizedViewSetAuthorizedViewAssessment, AuthorizedViewSetAuthorizedViewFeedbackLabel, AuthorizedViewSetAuthorizedViewConversationAssessmentNote]}]
container:
  skip: [{evidence: discovery the older names of clusters, types: [ZoneCluster]}]
  leaveOut:
    - {evidence: judgment, types: [NodePool], when: {name: default-pool}, reason: a cluster starts with it}
    - {evidence: discovery, types: [NodePool], when: {autoscaling.autoprovisioned: 'true'}, reason: *gke}
  makes:
    - {evidence: discovery, owner: Cluster, when: {autopilot.enabled: 'true'}, types: ['container:NodePool'], each: 'nodePools[*]', link: selfLink, reason: *gke}
    - {evidence: discovery, owner: Cluster, types: ['compute:InstanceGroupManager'], each: 'nodePools[*].instanceGroupUrls[*]', closed: true, reason: *gke}
contentwarehouse:
  skip: [{evidence: judgment, types: [Document]}]
dataflow:
  skip: [{evidence: judgment, types: [Job, GlobalJob]}]
dataform:
  skip: [{evidence: judgment, types: [CompilationResult, WorkflowInvocation, Workspace]}]
datalabeling:
  skip: [{evidence: judgment, types: [FeedbackMessage]}]
datalineage:
  skip: [{evidence: judgment, types: [Process]}]
dataplex:
  skip: [{evidence: judgment what scans discover, types: [Entity, Entry, EntryLink, MetadataJob]}]
  leaveOut: [{evidence: judgment, types: [EntryGroup], when: {name: .*/@.+}, reason: Dataplex makes it}]
dataproc:
  places: {evidence: judgment, noWildcard: true}
  skip: [{evidence: judgment, types: [Batch, Job, NodeGroup]}]
deploymentmanager:
  leaveOut: [{evidence: judgment, types: [Deployment], reason: '`purlin adopt deployment` takes over a deployment'}]
dialogflow:
  skip:
    - evidence: judgment
      types: [
        Context, GlobalContext, GlobalConversation, EnvironmentUserContext, EnvironmentUserSessionEntityType, EnvironmentSessionEntityType,
        SessionEntityType, ProjectAgentEnvironmentUserSessionContext, ProjectAgentEnvironmentUserSessionEntityType, Experiment,
        ProjectAgentSessionEntityType, Evaluation, GeneratorEvaluation, Document, GlobalDocument, AgentDocument]
  leaveOut: [{evidence: judgment, types: [Flow, Intent], when: {name: '.*/00000000-0000-0000-0000-00000000000[01]'}, open: true, reason: an agent starts with it}]
discoveryengine:
  places: {evidence: judgment, known: {locations: [global, us, eu], collections: [default_collection]}}
  skip:
    - evidence: judgment
      types: [
        Document, CollectionDocument, CollectionConversation, CollectionEngineConversation, CollectionSession, CollectionEngineSession,
        Evaluation, SampleQuery, PushNotificationConfig]
dlp:
  skip: [{evidence: judgment, types: [DlpJob, GlobalDlpJob]}]
dns:
  skip: [{evidence: judgment, types: [Change]}]
  leaveOut:
    - {evidence: judgment, types: [ResourceRecordSet], when: {type: NS|SOA}, asParent: {name: dnsName}, reason: a zone starts with it}
    - {evidence: judgment, types: [ManagedZone], when: {name: 'gke-.+-[0-9a-f]{8}-dns'}, reason: *gke}
    - {evidence: judgment, types: [ResponsePolicy], when: {responsePolicyName: 'gke-.+-[0-9a-f]{8}-rp'}, reason: *gke}
eventarc:
  makes:
    - {evidence: discovery, owner: Trigger, types: ['pubsub:Subscription'], link: transport.pubsub.subscription, closed: true, reason: a trigger makes it}
firebaseapphosting:
  skip: [{evidence: judgment, types: [Build]}]
firebasecrashlytics:
  skip: [{evidence: judgment, types: [Note]}]
firebasehosting:
  skip: [{evidence: judgment, types: [Version, Release, ChannelRelease]}]
gkebackup:
  skip: [{evidence: judgment, types: [Restore]}]
healthcare:
  skip: [{evidence: judgment, types: [Consent, ConsentArtifact, Message, UserDataMapping]}]
iam:
  places: {evidence: discovery pools are global, known: {locations: [global]}}
  lists:
    DenyPolicy:
      evidence: discovery
      method: policies.listPolicies
      path: v2/policies/cloudresourcemanager.googleapis.com%2Fprojects%2F{project}/denypolicies
      in: policies[*]
      id: 'policies/cloudresourcemanager.googleapis.com%2Fprojects%2F{project}/denypolicies/{.name}'
  leaveOut:
    - evidence: judgment
      types: [ServiceAccount]
      when: {email: '({number}-compute@developer|{project}@appspot|firebase-adminsdk-\w+@{project}\.iam)\.gserviceaccount\.com'}
      open: true
      reason: Google makes this default account
    - {evidence: discovery, types: [Key], when: {keyType: SYSTEM_MANAGED}, reason: Google makes and rotates it}
    - {evidence: judgment, types: [WorkloadIdentityPool], when: {name: '.*\.id\.goog'}, reason: *gke}
jobs:
  skip: [{evidence: judgment, types: [Job]}]
logging:
  leaveOut:
    - {evidence: discovery, types: [Sink, Bucket], when: {name: '(.*/)?_(Default|Required)'}, open: true, reason: a project starts with it}
    - {evidence: discovery, types: [BucketView, LogScope], when: {name: .*/_(Default|AllLogs)}, open: true, reason: Logging makes it}
managedkafka:
  skip: [{evidence: judgment, types: [Version, ContextVersion]}]
metastore:
  skip: [{evidence: judgment, types: [MetadataImport]}]
migrationcenter:
  skip: [{evidence: judgment, types: [AssetsExportJob, ImportJob, Report]}]
ml:
  skip: [{evidence: judgment, types: [Job, Study]}]
monitoring:
  skip: [{evidence: judgment they pass and cannot be deleted, types: [Snooze]}]
  lists:
    MetricDescriptor: {evidence: discovery the list has Google's own too, only: {type: '(custom|external)\.googleapis\.com/.+'}}
  leaveOut: [{evidence: judgment, types: [Service], when: {name: '.*/(gae|ist|canonical-ist):.+'}, open: true, reason: Monitoring discovers it}]
networkconnectivity:
  leaveOut: [{evidence: judgment, types: [InternalRange], when: {name: '.*/gke-.+-[0-9a-f]{8}'}, reason: *gke}]
osconfig:
  places: {evidence: discovery assignments are zonal, zonal: true}
policysimulator:
  skip: [{evidence: judgment, types: [Replay]}]
privateca:
  skip: [{evidence: judgment what a pool has issued, types: [Certificate]}]
pubsub:
  leaveOut:
    - {evidence: judgment, types: [Topic, Subscription], when: {name: '.*/eventarc-[a-z]+-[a-z]+\d+-.+-\d{3}'}, reason: a trigger makes it}
    - {evidence: judgment, types: [Subscription], when: {name: .*/gcf-.+, pushConfig.pushEndpoint: .*\.appspot\.com/_ah/push-handlers/.*}, reason: a function makes it}
    - {evidence: judgment, types: [Topic], when: {name: '.*/container-analysis-(notes|occurrences)-v1(beta1)?'}, open: true, reason: Artifact Analysis makes it}
pubsublite:
  places: {evidence: discovery a topic may be zonal, zonal: true}
recommendationengine:
  skip: [{evidence: judgment, types: [CatalogItem]}]
retail:
  places: {evidence: judgment, known: {locations: [global], catalogs: [default_catalog]}}
  skip: [{evidence: judgment, types: [Product]}]
run:
  places: {evidence: discovery its lists take no wildcard, noWildcard: true}
  leaveOut: [{evidence: judgment its invokers are granted on it, types: [Service], when: {labels.goog-managed-by: cloudfunctions}, open: true, reason: a function makes it}]
saasservicemgmt:
  skip: [{evidence: judgment, types: [UnitOperation, FlagRevision]}]
secretmanager:
  leaveOut: [{evidence: discovery, types: [SecretVersion, RegionalSecretVersion], when: {state: DISABLED|DESTROYED}, reason: its payload cannot be read}]
securesourcemanager:
  skip: [{evidence: judgment, types: [Issue, PullRequest]}]
servicedirectory:
  leaveOut: [{evidence: judgment, types: [Namespace], when: {name: .*/goog-psc-default}, reason: Private Service Connect makes it}]
servicenetworking:
  lists:
    Connection:
      evidence: discovery a connection shows as a peering of its network
      under: 'compute:Network'
      in: peerings[*]
      only: {name: servicenetworking-googleapis-com}
      id: 'services/servicenetworking.googleapis.com/{parent}'
serviceusage:
  skip: [{evidence: judgment each takes a call for every limit, types: [AdminOverride, ConsumerOverride]}]
  lists: {Service: {evidence: discovery, query: {filter: 'state:ENABLED'}, only: {state: ENABLED}}}
spanner:
  lists: {InstanceConfig: {evidence: discovery the list has Google's own too, only: {name: .*/custom-.+}}}
  leaveOut: [{evidence: judgment, types: [BackupSchedule], when: {name: .*/default_daily_full_backup_schedule}, reason: a database starts with it}]
sqladmin:
  leaveOut:
    - evidence: judgment
      types: [Database]
      when: {name: postgres|mysql|sys|information_schema|performance_schema|master|model|msdb|tempdb|cloudsqladmin}
      reason: an instance starts with it
    - {evidence: judgment, types: [User], when: {name: 'root|postgres|sqlserver|mysql\..+|cloudsql\w+'}, reason: an instance starts with it}
  lists:
    Database: &primary {evidence: judgment a replica shows those of its primary, unlessParent: {masterInstanceName: .+}}
    User: *primary
storage:
  skip:
    - {evidence: judgment a bucket's contents, types: [BucketObject, Folder]}
    - {evidence: discovery a bucket's policy shows the same grants, types: [BucketAccessControl, DefaultObjectAccessControl]}
  lists:
    Bucket: {evidence: discovery, query: {project: '{project}'}}
    ManagedFolder: {evidence: judgment, ifParent: {iamConfiguration.uniformBucketLevelAccess.enabled: 'true'}}
  leaveOut:
    - evidence: judgment
      types: [Bucket]
      when: {name: 'gcf-(v2-)?(sources|uploads)-{number}[-.].+|run-sources-{project}-.+|{project}_cloudbuild|((us|eu|asia)\.)?artifacts\.{project}\.appspot\.com'}
      reason: a build from source makes it
    - {evidence: judgment, types: [Bucket], when: {name: '(staging\.)?{project}\.appspot\.com'}, reason: App Engine makes it}
    - {evidence: judgment, types: [Bucket], when: {name: 'data(proc|flow)-(staging|temp)-.+-{number}(-\w+)?'}, reason: a Dataproc cluster or a Dataflow job makes it}
    - evidence: judgment
      types: [BucketIamMember]
      when: {member: 'project(Owner|Editor|Viewer):.+', role: 'roles/storage\.legacy\w+'}
      reason: a bucket starts with it
storagebatchoperations:
  skip: [{evidence: judgment, types: [Job]}]
storagetransfer:
  lists: {TransferJob: {evidence: discovery filter is required, query: {filter: '{"projectId":"{project}"}'}}}
  leaveOut: [{evidence: judgment, types: [AgentPool], when: {name: .*/transfer_service_default}, reason: a project starts with it}]
testing:
  skip: [{evidence: judgment, types: [DeviceSession, TestMatrix]}]
toolresults:
  skip: [{evidence: judgment, types: [History]}]
transcoder:
  skip: [{evidence: judgment, types: [Job]}]
translate:
  skip: [{evidence: judgment, types: [GlossaryEntry]}]
vision:
  skip: [{evidence: judgment, types: [Product]}]
vmmigration:
  skip: [{evidence: judgment, types: [CloneJob, CutoverJob, UtilizationReport]}]
