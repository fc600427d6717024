# Which types hold stored data, by API, for every version in the catalog. The lists are
# model-labelled. A type holds data if its deletion destroys something that the program
# cannot make again, and in doubt it does. Grants, and types that can only be looked up,
# hold none and are not listed.
#
# Under except, an object gets the opposite answer if one of the fields is set, or has a value.
accesscontextmanager:
  none: [AccessLevel, AccessPolicy, AuthorizedOrgsDesc, GcpUserAccessBinding, ServicePerimeter]
agentidentity:
  data: [AuthProvider]
agentregistry:
  data: [Skill]
  none: [Binding, Revision, Service]
aiplatform:
  data: [Agent, Artifact, Context, DataLabelingJob, Dataset, DatasetVersion, EntityType, EvaluationItem, EvaluationRun,
    EvaluationSet, ExampleStore, Execution, Experiment, FeatureGroup, FeatureGroupFeature, FeatureMonitorJob, FeatureOnlineStore,
    FeatureStoreFeature, FeatureView, Featurestore, GlobalDataset, GlobalDatasetVersion, GlobalMemory, GlobalReasoningEngine,
    GlobalSandboxEnvironment, GlobalSession, HyperparameterTuningJob, Index, InteractionsHttp, Memory, MetadataStore,
    ModelDeploymentMonitoringJob, ModelMonitor, ModelMonitoringJob, NasJob, PersistentResource, PipelineJob, RagCorpus,
    ReasoningEngine, ReasoningEngineMemory, Run, SandboxEnvironment, Session, SpecialistPool, Study, Tensorboard, TimeSeries,
    TrainingPipeline, Trial, TuningJob]
  none: [AgentAnomalyDetectionScope, BatchPredictionJob, CachedContent, CustomJob, DeploymentResourcePool, Endpoint,
    EvaluationMetric, FeatureMonitor, GlobalBatchPredictionJob, GlobalSandboxEnvironmentTemplate, IndexEndpoint, MetadataSchema,
    NotebookExecutionJob, NotebookRuntimeTemplate, OnlineEvaluator, SandboxEnvironmentTemplate, Schedule,
    SemanticGovernancePolicy, ServingProfile]
alloydb:
  data: [Backup, Cluster, Instance]
  none: [Endpoint, User]
  except:
    Instance: [{path: instanceType, is: READ_POOL}]
analyticshub:
  data: [DataExchange, Listing]
  none: [QueryTemplate]
apigateway:
  none: [Api, Config, Gateway]
apigee:
  data: [Alias, Api, ApiKeyValueMap, AppGroupApp, Appgroup, AppgroupSubscription, DataCollector, Developer, DeveloperApp,
    Environment, EnvironmentKeyValueMap, HostSecurityReport, Instance, KeyValueMap, Keystore, Organization, SecurityReport,
    Sharedflow, Space, Subscription]
  none: [ApiEntry, ApiProduct, Apicategory, Apidoc, ApimServiceExtension, ArchiveDeployment, CanaryEvaluation, Datastore,
    DebugSession, DeveloperKey, DnsZone, EndpointAttachment, Entry, Envgroup, EnvgroupAttachment, EnvironmentEntry, Export,
    HostQuery, InstanceAttachment, Key, NatAddress, Override, Query, RatePlan, Reference, Report, Resourcefile, SecurityAction,
    SecurityFeedback, SecurityMonitoringCondition, SecurityProfile, SecurityProfilesV2, TargetServer]
apigeeregistry:
  data: [Api, Deployment, Instance, Spec, Version]
  none: [ApiArtifact, ApiVersionSpecArtifact, Artifact, DeploymentArtifact, VersionArtifact]
apihub:
  data: [Api, ApiHubInstance, Attribute, Instance, Plugin, Spec, Version]
  none: [Curation, Dependency, Deployment, ExternalApi, HostProjectRegistration, Operation, RuntimeProjectAttachment]
apikeys:
  none: [Key]
apim:
  data: [ObservationJob]
  none: [ObservationSource]
appengine:
  data: [App]
  none: [ApplicationAuthorizedCertificate, ApplicationDomainMapping, AuthorizedCertificate, DomainMapping, IngressRule, Version]
apphub:
  none: [Application, Service, ServiceProjectAttachment, Workload]
artifactregistry:
  data: [Attachment, Repository]
  none: [Rule, Tag]
  except:
    Repository: [{path: mode, is: VIRTUAL_REPOSITORY}]
assuredworkloads:
  data: [Workload]
auditmanager:
  none: [AuditSchedule, FolderAuditSchedule, OrganizationAuditSchedule]
backupdr:
  data: [BackupVault, ManagementServer]
  none: [Association, AutoProtectionPolicy, BackupPlan, BackupPlanAssociation, Binding, RestoreTemplate, RestoreVerificationPlan]
baremetalsolution:
  data: [NfsShare, Snapshot]
  none: [ProvisioningConfig]
batch:
  none: [Job]
beyondcorp:
  data: [Subscription]
  none: [Application, SecurityGateway]
biglake:
  data: [Catalog, Database, Table]
bigquery:
  data: [Dataset, Table]
  none: [Job, Routine, RowAccessPolicy]
  except:
    Table: [{path: view}, {path: materializedView}, {path: externalDataConfiguration}]
bigqueryconnection:
  none: [Connection]
bigquerydatapolicy:
  none: [DataPolicy]
bigquerydatatransfer:
  none: [GlobalTransferConfig, TransferConfig]
bigqueryreservation:
  data: [CapacityCommitment, Reservation]
  none: [ReservationGroup]
bigtableadmin:
  data: [Backup, Cluster, Instance, Table]
  none: [AppProfile, AuthorizedView, LogicalView, MaterializedView, SchemaBundle]
billingbudgets:
  none: [Budget]
binaryauthorization:
  none: [Attestor, Policy]
blockchainnodeengine:
  data: [BlockchainNode]
certificatemanager:
  none: [Certificate, CertificateIssuanceConfig, CertificateMap, CertificateMapEntry, DnsAuthorization, TrustConfig]
ces:
  data: [App, AssistantSession, Evaluation, EvaluationDataset, Version]
  none: [Agent, Deployment, EvaluationExpectation, Example, Guardrail, ScheduledEvaluationRun, Tool, Toolset]
cloudasset:
  none: [Feed, SavedQuery]
cloudbilling:
  data: [BillingAccount]
  none: [PushNotificationConfig]
cloudbuild:
  none: [BitbucketServerConfig, Build, Connection, GithubEnterpriseConfig, GlobalBuild, GlobalGithubEnterpriseConfig,
    GlobalTrigger, Repository, Trigger, WorkerPool]
cloudchannel:
  data: [ChannelPartnerLink, ChannelPartnerLinkCustomer, Customer, Entitlement]
  none: [ChannelPartnerRepricingConfig, CustomerRepricingConfig]
cloudcontrolspartner:
  data: [Customer]
clouddeploy:
  data: [DeliveryPipeline]
  none: [Automation, CustomTargetType, DeployPolicy, Release, Rollout, Target]
cloudfunctions:
  none: [Function]
cloudidentity:
  data: [Device, Group]
  none: [AllowlistedDomain, InboundOidcSsoProfile, InboundSamlSsoProfile, InboundSsoAssignment, Membership, Policy]
cloudkms:
  data: [CryptoKey, CryptoKeyVersion, KeyHandle, KeyRing, SingleTenantHsmInstance]
  none: [EkmConnection, ImportJob, Proposal]
cloudnumberregistry:
  data: [IpamAdminScope, OrgNumberRegistry, Realm, RegistryBook]
  none: [CustomRange]
cloudresourcemanager:
  data: [Project]
  none: [Boundary, CapabilityConfig, Folder, FolderBoundary, FolderCapabilityConfig, Lien, OrganizationCapabilityConfig, TagKey,
    TagValue]
cloudscheduler:
  none: [Job]
cloudsearch:
  data: [DataSource]
  none: [SearchApplication]
cloudsupport:
  data: [Case, Comment]
  none: [SupportEventSubscription]
cloudtasks:
  data: [Queue]
  none: [Task]
cloudtrace:
  none: [TraceSink]
composer:
  data: [Environment]
  none: [UserWorkloadsConfigMap, UserWorkloadsSecret]
compute:
  data: [Disk, FutureReservation, Image, Instance, InstantSnapshot, InstantSnapshotGroup, Interconnect, MachineImage, NodeGroup,
    RegionCommitment, RegionDisk, RegionInstantSnapshot, RegionInstantSnapshotGroup, RegionSnapshot, Reservation, Snapshot,
    SnapshotGroup, StoragePool, ZoneQueuedResource]
  none: [AcceleratorInterconnect, AcceleratorPodController, Address, AliasNetworkEndpoint, Autoscaler, BackendBucket,
    BackendService, CrossSiteNetwork, DhcpOptionsConfig, ExternalVpnGateway, Firewall, FirewallPolicy,
    FolderGlobalVmExtensionPolicy, FolderRolloutPlan, FolderZoneVmExtensionPolicy, ForwardingRule, GlobalAddress,
    GlobalForwardingRule, GlobalNetworkEndpointGroup, GlobalPublicDelegatedPrefix, GlobalVmExtensionPolicy, HaController,
    HealthCheck, HttpHealthCheck, HttpsHealthCheck, InstanceGroup, InstanceGroupManager, InstanceGroupManagerResizeRequest,
    InstanceTemplate, InterconnectAttachment, InterconnectAttachmentGroup, InterconnectGroup, License, Network, NetworkAttachment,
    NetworkEdgeSecurityService, NetworkEndpointGroup, NetworkFirewallPolicy, NodeTemplate, OrganizationGlobalVmExtensionPolicy,
    OrganizationRolloutPlan, OrganizationSecurityPolicy, OrganizationZoneVmExtensionPolicy, PacketMirroring,
    PublicAdvertisedPrefix, PublicDelegatedPrefix, RegionAutoscaler, RegionBackendBucket, RegionBackendService,
    RegionCompositeHealthCheck, RegionHealthAggregationPolicy, RegionHealthCheck, RegionHealthCheckService, RegionHealthSource,
    RegionInstanceGroupManager, RegionInstanceGroupManagerResizeRequest, RegionInstanceTemplate, RegionMultiMig,
    RegionNetworkEndpointGroup, RegionNetworkFirewallPolicy, RegionNetworkPolicy, RegionNotificationEndpoint,
    RegionSecurityPolicy, RegionSslCertificate, RegionSslPolicy, RegionTargetHttpProxy, RegionTargetHttpsProxy,
    RegionTargetTcpProxy, RegionUrlMap, ResourcePolicy, RolloutPlan, Route, Router, SecurityPolicy, ServiceAttachment,
    SslCertificate, SslPolicy, Subnetwork, TargetGrpcProxy, TargetHttpProxy, TargetHttpsProxy, TargetInstance, TargetPool,
    TargetSslProxy, TargetTcpProxy, TargetVpnGateway, UrlMap, VpnGateway, VpnTunnel, WireGroup, ZoneVmExtensionPolicy]
  except:
    InstanceGroupManager: &stateful [{path: statefulPolicy.preservedState.disks}]
    RegionInstanceGroupManager: *stateful
config:
  data: [Deployment, DeploymentGroup]
  none: [Preview]
  except:
    Deployment: [{path: deletePolicy, is: ABANDON}]
connectors:
  data: [Entity]
  none: [Connection, CustomConnector, CustomConnectorVersion, EndUserAuthentication, EndpointAttachment, EventSubscription,
    ManagedZone]
contactcenteraiplatform:
  data: [ContactCenter]
contactcenterinsights:
  data: [Analysis, Assessment, AuthorizedViewSetAuthorizedViewAssessment, AuthorizedViewSetAuthorizedViewFeedbackLabel,
    Conversation, Dataset, DatasetFeedbackLabel, FeedbackLabel, Issue, IssueModel, QaQuestion, QaScorecard, Revision]
  none: [AnalysisRule, AssessmentRule, AuthorizedView, AuthorizedViewSet, AutoLabelingRule, Dashboard, PhraseMatcher,
    QaQuestionTag, View]
container:
  data: [Cluster, ZoneCluster]
  none: [NodePool, ZoneNodePool]
containeranalysis:
  none: [LocationNote, LocationOccurrence, Note, Occurrence, ProviderNote]
contentwarehouse:
  data: [Document]
  none: [DocumentSchema, RuleSet, SynonymSet]
datacatalog:
  data: [PolicyTag, Taxonomy]
dataflow:
  none: [ConfigStoreSetting, FolderConfigStoreSetting, GlobalJob, Job, OrganizationConfigStoreSetting]
dataform:
  data: [Folder, Repository, TeamFolder, Workspace]
  none: [CompilationResult, ReleaseConfig, WorkflowConfig, WorkflowInvocation]
datafusion:
  data: [Instance]
datalabeling:
  data: [Dataset, EvaluationJob, FeedbackMessage]
  none: [AnnotationSpecSet, Instruction]
datalineage:
  data: [LineageEvent, Process, Run]
datamigration:
  data: [ConnectionProfile, ConversionWorkspace, MigrationJob]
  none: [MappingRule, PrivateConnection]
datapipelines:
  none: [Pipeline]
dataplex:
  data: [Category, DataDomain, DataProduct, DataScan, Entry, EntryGroup, Glossary, Lake, Term, Zone]
  none: [AspectType, Asset, Binding, DataAsset, EncryptionConfig, Entity, EntryLink, EntryType, MetadataFeed, MetadataJob,
    Partition, Task]
dataproc:
  data: [Cluster]
  none: [AutoscalingPolicy, Batch, Job, NodeGroup, RegionAutoscalingPolicy, RegionWorkflowTemplate, Session, SessionTemplate,
    WorkflowTemplate]
datastore:
  none: [Index]
datastream:
  data: [Stream]
  none: [ConnectionProfile, PrivateConnection, Route]
deepreview:
  data: [Review]
deploymentmanager:
  data: [Deployment]
  none: [CompositeType, TypeProvider]
  except:
    Deployment: [{path: deletePolicy, is: ABANDON}]
developerconnect:
  data: [AccountConnector]
  none: [Connection, GitRepositoryLink, InsightsConfig]
devicerun:
  none: [Session]
dialogflow:
  data: [Agent, AgentDocument, AgentKnowledgeBase, CompanionAgent, Conversation, ConversationDataset, ConversationModel, Document,
    Evaluation, Experiment, Flow, GeneratorEvaluation, GlobalConversation, GlobalConversationModel, GlobalDocument,
    GlobalKnowledgeBase, GlobalVersion, KnowledgeBase, Playbook, PlaybookVersion, ToolVersion, Version]
  none: [Context, ConversationProfile, EntityType, Environment, EnvironmentSessionEntityType, EnvironmentUserContext,
    EnvironmentUserSessionEntityType, Example, FlowTransitionRouteGroup, Generator, GlobalContext, GlobalConversationProfile,
    GlobalEntityType, GlobalEnvironment, GlobalIntent, GlobalParticipant, Intent, Page, Participant,
    ProjectAgentEnvironmentUserSessionContext, ProjectAgentEnvironmentUserSessionEntityType, ProjectAgentSessionEntityType,
    SecuritySetting, SessionEntityType, SipTrunk, TestCase, Tool, TransitionRouteGroup, Webhook]
discoveryengine:
  data: [Agent, AlphaEvolveExperiment, AlphaEvolveProgram, CollectionConversation, CollectionDataStore, CollectionDocument,
    CollectionEngineConversation, CollectionEngineSession, CollectionSession, Conversation, DataStore, Document, Engine,
    Evaluation, IdentityMappingStore, LicenseConfig, Notebook, SampleQuerySet, Session]
  none: [Assistant, Authorization, CannedQuery, CollectionControl, CollectionEngineControl, CollectionEngineServingConfig,
    CollectionSchema, CollectionServingConfig, CollectionTargetSite, Control, PushNotificationConfig, SampleQuery, Schema,
    ServingConfig, TargetSite]
dlp:
  data: [DiscoveryConfig, DlpJob, GlobalDlpJob, OrganizationDiscoveryConfig]
  none: [Connection, ContentPolicy, DeidentifyTemplate, GlobalDeidentifyTemplate, GlobalInspectTemplate, GlobalJobTrigger,
    GlobalStoredInfoType, InspectTemplate, JobTrigger, OrganizationConnection, OrganizationDeidentifyTemplate,
    OrganizationGlobalInspectTemplate, OrganizationGlobalStoredInfoType, OrganizationInspectTemplate, OrganizationJobTrigger,
    OrganizationStoredInfoType, OrganizationsDeidentifyTemplate, StoredInfoType]
dns:
  none: [Change, ManagedZone, OutboundEndpoint, Policy, ResourceRecordSet, ResponsePolicy, ResponsePolicyRule]
documentai:
  data: [Processor, Schema, SchemaVersion]
domains:
  data: [Registration]
essentialcontacts:
  none: [Contact, FolderContact, OrganizationContact]
eventarc:
  none: [Channel, ChannelConnection, Enrollment, GoogleApiSource, MessageBus, Pipeline, Trigger]
file:
  data: [Backup, Instance, Share, Snapshot, Volume, VolumePool]
firebase:
  data: [AndroidApp, IosApp, WebApp]
firebaseappcheck:
  none: [DebugToken, ResourcePolicy]
firebaseappdistribution:
  data: [Group]
  none: [Test, TestCase]
firebaseapphosting:
  none: [Backend, Build, Domain, Rollout]
firebasedatabase:
  data: [Instance]
firebasedataconnect:
  data: [Schema, Service]
  none: [Connector]
firebasehosting:
  data: [Channel, GlobalChannel, GlobalVersion, Site, Version]
  none: [ChannelRelease, CustomDomain, Domain, GlobalDomain, GlobalRelease, Release, SiteChannelRelease]
firebaseml:
  data: [Model]
firebaserules:
  none: [Release, Ruleset]
firestore:
  data: [ChangeStream, Database]
  none: [BackupSchedule, Index, UserCred]
ftp:
  data: [Server]
  none: [User]
gkebackup:
  data: [Backup, BackupPlan]
  none: [BackupChannel, Restore, RestoreChannel, RestorePlan]
gkehub:
  data: [Namespace]
  none: [Binding, Feature, Fleet, Membership, MembershipRbacRoleBinding, Rbacrolebinding, RolloutSequence, Scope,
    ScopeRbacRoleBinding]
gkeonprem:
  data: [BareMetalAdminCluster, BareMetalCluster, VmwareAdminCluster, VmwareCluster]
  none: [BareMetalNodePool, VmwareNodePool]
healthcare:
  data: [Consent, ConsentArtifact, ConsentStore, Dataset, DicomStore, FhirStore, Hl7V2Store, Message, UserDataMapping]
  none: [AttributeDefinition]
hypercomputecluster:
  data: [Cluster]
iam:
  data: [ScimTenant]
  none: [Credential, Key, ManagedIdentity, Namespace, OauthClient, OrganizationRole, Provider, Role, ServiceAccount, Token,
    WorkforcePool, WorkforcePoolKey, WorkforcePoolProvider, WorkloadIdentityPool, WorkloadIdentityPoolKey]
iap:
  none: [Brand, DestGroup, IdentityAwareProxyClient]
identitytoolkit:
  data: [Tenant]
  none: [DefaultSupportedIdpConfig, InboundSamlConfig, OauthIdpConfig, TenantDefaultSupportedIdpConfig, TenantInboundSamlConfig,
    TenantOauthIdpConfig]
ids:
  none: [Endpoint]
integrations:
  data: [ProductVersion, TemplatesVersion, Version]
  none: [AuthConfig, Certificate, ProductAuthConfig, ProductCertificate, ProductSfdcChannel, ProductSfdcInstance, SfdcChannel,
    SfdcInstance]
jobs:
  data: [Company, Job, Tenant]
logging:
  data: [BillingAccountBucket, Bucket, FolderBucket, OrganizationBucket]
  none: [BillingAccountBucketLink, BillingAccountBucketView, BillingAccountExclusion, BillingAccountSavedQuery,
    BillingAccountSink, BucketView, Exclusion, FolderBucketLink, FolderBucketView, FolderExclusion, FolderLogScope,
    FolderSavedQuery, FolderSink, Link, LogScope, Metric, OrganizationBucketLink, OrganizationBucketView, OrganizationExclusion,
    OrganizationLogScope, OrganizationSavedQuery, OrganizationSink, SavedQuery, Sink]
looker:
  data: [Backup, Instance]
managedidentities:
  data: [Backup, Domain]
  none: [Peering]
managedkafka:
  data: [Cluster, ConnectCluster, ContextVersion, SchemaRegistry, Topic, Version]
  none: [Acl, Connector]
memcache:
  data: [Instance]
metastore:
  data: [Backup, Service]
  none: [Federation, MetadataImport]
migrationcenter:
  data: [ImportDataFile, ImportJob, Report, ReportConfig, Source]
  none: [AssetsExportJob, DiscoveryClient, Group, PreferenceSet, ReportExportJob]
ml:
  data: [Model, Study, Trial, Version]
  none: [Job]
monitoring:
  data: [MetricDescriptor]
  none: [AlertPolicy, Dashboard, Group, NotificationChannel, Service, ServiceLevelObjective, Snooze, UptimeCheckConfig]
netapp:
  data: [Backup, BackupVault, Replication, Snapshot, StoragePool, Volume]
  none: [ActiveDirectory, BackupPolicy, HostGroup, KmsConfig, QuotaRule]
networkconnectivity:
  none: [AutomatedDnsRecord, Destination, GatewayAdvertisedRoute, Hub, InternalRange, MulticloudDataTransferConfig,
    PolicyBasedRoute, PscAuthorizationPolicy, RegionalEndpoint, ServiceConnectionMap, ServiceConnectionPolicy,
    ServiceConnectionToken, Spoke, Transport]
networkmanagement:
  data: [NetworkMonitoringProvider]
  none: [ConnectivityTest, OrganizationVpcFlowLogsConfig, VpcFlowLogsConfig]
networksecurity:
  none: [AddressGroup, AuthorizationPolicy, AuthzPolicy, BackendAuthenticationConfig, ClientTlsPolicy, DnsThreatDetector,
    FirewallEndpoint, FirewallEndpointAssociation, GatewaySecurityPolicy, InterceptDeployment, InterceptDeploymentGroup,
    InterceptEndpointGroup, InterceptEndpointGroupAssociation, MirroringDeployment, MirroringDeploymentGroup,
    MirroringEndpointGroup, MirroringEndpointGroupAssociation, OrganizationAddressGroup, OrganizationWildfireVerdictChangeRequest,
    ProjectFirewallEndpoint, ProjectSecurityProfile, ProjectSecurityProfileGroup, RateLimitPolicy, Rule, SacAttachment, SacRealm,
    SecurityProfile, SecurityProfileGroup, ServerTlsPolicy, TlsInspectionPolicy, UrlList, WildfireVerdictChangeRequest]
networkservices:
  none: [AgentConnectivityTemplate, AgentGateway, AuthzExtension, CdnEdgeExtension, EndpointPolicy, ExpressLink, ExtensionBinding,
    Gateway, GrpcRoute, HttpRoute, LbEdgeExtension, LbRouteExtension, LbTcpExtension, LbTrafficExtension, Mesh,
    MulticastConsumerAssociation, MulticastGroupConsumerActivation, ProducerExtension, ServiceBinding, ServiceLbPolicy, TcpRoute,
    TelemetryPolicy, TlsRoute, Version, WasmPlugin]
notebooks:
  data: [Instance, Runtime]
  none: [Environment, Execution, Schedule]
observability:
  data: [Bucket]
  none: [Link, Report, TraceScope]
oracledatabase:
  data: [AutonomousDatabase, CloudExadataInfrastructure, CloudVmCluster, DbSystem, ExadbVmCluster, ExascaleDbStorageVault,
    GoldengateDeployment]
  none: [DatabaseConnection, GoldengateConnection, GoldengateConnectionAssignment, OdbDnsZone, OdbNetwork, OdbSubnet]
orgpolicy:
  none: [CustomConstraint, FolderPolicy, OrganizationPolicy, Policy]
osconfig:
  none: [FolderPolicyOrchestrator, GuestPolicy, OrganizationPolicyOrchestrator, OsPolicyAssignment, PatchDeployment,
    PolicyOrchestrator]
oslogin:
  none: [SshPublicKey]
parallelstore:
  data: [Instance]
parametermanager:
  data: [Parameter]
  none: [Template, TemplateVersion, Version]
policysimulator:
  none: [FolderReplay, OrgPolicyViolationsPreview, OrganizationReplay, Replay]
privateca:
  data: [CaPool, CertificateAuthority]
  none: [Certificate, CertificateTemplate]
pubsub:
  data: [Snapshot, Subscription]
  none: [Schema, Topic]
pubsublite:
  data: [Reservation, Topic]
  none: [Subscription]
rapidmigrationassessment:
  data: [Collector]
  none: [Annotation]
recaptchaenterprise:
  data: [Key]
  none: [Firewallpolicy]
recommendationengine:
  data: [CatalogItem]
redis:
  data: [Cluster, Instance]
  none: [AclPolicy]
retail:
  data: [Model, Product]
  none: [Control, ServingConfig]
run:
  none: [DomainMapping, Instance, Job, NamespaceDomainMapping, NamespaceService, Service, WorkerPool]
runtimeconfig:
  data: [Config]
  none: [Variable, Waiter]
saasservicemgmt:
  data: [Tenant, Unit]
  none: [Flag, FlagAttribute, FlagRelease, FlagRevision, Release, Rollout, RolloutKind, Saas, UnitKind, UnitOperation]
sasportal:
  data: [Deployment, Device, Node, NodeDevice, NodeNode]
secretmanager:
  data: [RegionalSecret, Secret]
  none: [RegionalSecretVersion, SecretVersion]
securitycenter:
  data: [Source]
  none: [FolderBigQueryExport, FolderEventThreatDetectionSettingCustomModule, FolderMuteConfig, FolderNotificationConfig,
    FolderSecurityHealthAnalyticsSettingCustomModule, MuteConfig, NotificationConfig, OrganizationBigQueryExport,
    OrganizationEventThreatDetectionSettingCustomModule, OrganizationMuteConfig, OrganizationNotificationConfig,
    OrganizationSecurityHealthAnalyticsSettingCustomModule, ProjectBigQueryExport, ProjectEventThreatDetectionSettingCustomModule,
    ProjectSecurityHealthAnalyticsSettingCustomModule]
securityposture:
  none: [Posture, PostureDeployment]
servicedirectory:
  none: [Endpoint, Namespace, Service]
servicemanagement:
  data: [Service]
  none: [Config, Rollout]
serviceusage:
  none: [Service]
sourcerepo:
  data: [Repo]
spanner:
  data: [Backup, Database, Instance, InstancePartition]
  none: [BackupSchedule, InstanceConfig, Session]
speech:
  none: [CustomClass, PhraseSet]
sqladmin:
  data: [BackupRun, BlueGreenDeployment, Database, Instance]
  none: [SslCert, User]
storage:
  data: [Bucket]
  none: [AnywhereCache, BucketAccessControl, BucketObject, DefaultObjectAccessControl, Folder, HmacKey, ManagedFolder,
    Notification, ObjectAccessControl, RapidCache]
storagebatchoperations:
  none: [Job]
storagetransfer:
  none: [AgentPool, TransferJob]
testing:
  none: [DeviceSession, TestMatrix]
toolresults:
  data: [Execution, History, PerfSampleSeries, Step]
tpu:
  data: [Node, QueuedResource]
transcoder:
  none: [Job, JobTemplate]
translate:
  data: [AdaptiveMtDataset, Dataset, Glossary, Model]
  none: [GlossaryEntry]
vision:
  data: [Product, ProductSet, ReferenceImage]
vmmigration:
  data: [DiskMigrationJob, MigratingVm, Source, UtilizationReport]
  none: [CloneJob, CutoverJob, DatacenterConnector, Group, ImageImport, TargetProject]
vmwareengine:
  data: [Cluster, Datastore, PrivateCloud]
  none: [ExternalAccessRule, ExternalAddress, HcxActivationKey, LoggingServer, ManagementDnsZoneBinding, NetworkPeering,
    NetworkPolicy, PrivateConnection, VmwareEngineNetwork]
vpcaccess:
  none: [Connector]
websecurityscanner:
  data: [ScanConfig]
workflowexecutions:
  none: [Execution]
workflows:
  none: [Workflow]
workloadmanager:
  data: [Deployment, Evaluation]
  none: [Actuation]
workstations:
  data: [Workstation, WorkstationCluster, WorkstationConfig]
