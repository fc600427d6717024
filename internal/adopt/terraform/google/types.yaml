# How Terraform's Google types map to native ones. rules.go describes the keys. The APIs and the forms of the ids are facts from the
# provider's schema and its generator, magic-modules; the rest is model-labelled.

apis:
  access_context_manager: accesscontextmanager/v1
  active_directory: managedidentities/v1
  agent_identity: agentidentity/v1
  agent_registry: agentregistry/v1
  alloydb: alloydb/v1
  api_gateway: apigateway/v1
  apigee: apigee/v1
  apihub: apihub/v1
  apikeys: apikeys/v2
  app_engine: appengine/v1
  apphub: apphub/v1
  artifact_registry: artifactregistry/v1
  assured_workloads: assuredworkloads/v1
  backup_dr: backupdr/v1
  beyondcorp: beyondcorp/v1
  biglake: biglake/v1
  bigquery: bigquery/v2
  bigquery_analytics_hub: analyticshub/v1
  bigquery_bi_reservation: bigqueryreservation/v1
  bigquery_capacity_commitment: bigqueryreservation/v1
  bigquery_connection: bigqueryconnection/v1
  bigquery_data_transfer: bigquerydatatransfer/v1
  bigquery_datapolicy: bigquerydatapolicy/v1
  bigquery_datapolicyv2: bigquerydatapolicy/v2
  bigquery_reservation: bigqueryreservation/v1
  bigtable: bigtableadmin/v2
  billing: billingbudgets/v1
  binary_authorization: binaryauthorization/v1
  blockchain_node_engine: blockchainnodeengine/v1
  certificate_manager: certificatemanager/v1
  ces: ces/v1
  cloud_asset: cloudasset/v1
  cloud_identity: cloudidentity/v1
  cloud_ids: ids/v1
  cloud_run: run/v2
  cloud_run_v2: run/v2
  cloud_scheduler: cloudscheduler/v1
  cloud_support: cloudsupport/v2
  cloud_tasks: cloudtasks/v2
  cloudbuild: cloudbuild/v1
  cloudbuildv2: cloudbuild/v2
  clouddeploy: clouddeploy/v1
  clouddomains: domains/v1
  cloudfunctions: cloudfunctions/v1
  cloudfunctions2: cloudfunctions/v2
  colab: aiplatform/v1
  composer: composer/v1
  compute: compute/v1
  config: config/v1
  contact_center_insights: contactcenterinsights/v1
  container: container/v1
  container_analysis: containeranalysis/v1
  container_attached: ''
  container_aws: ''
  container_azure: ''
  data_catalog: datacatalog/v1
  data_fusion: datafusion/v1
  data_lineage: datalineage/v1
  data_loss_prevention: dlp/v2
  data_pipeline: datapipelines/v1
  database_migration_service: datamigration/v1
  dataform: dataform/v1
  dataplex: dataplex/v1
  dataproc: dataproc/v1
  dataproc_gdc: ''
  dataproc_metastore: metastore/v1
  datastream: datastream/v1
  developer_connect: developerconnect/v1
  dialogflow: dialogflow/v2
  dialogflow_cx: dialogflow/v3
  discovery_engine: discoveryengine/v1
  dns: dns/v1
  document_ai: documentai/v1
  document_ai_warehouse: contentwarehouse/v1
  endpoints: servicemanagement/v1
  essential_contacts: essentialcontacts/v1
  eventarc: eventarc/v1
  filestore: file/v1
  firebase: firebase/v1beta1
  firebase_ai: ''
  firebase_app_check: firebaseappcheck/v1
  firebase_app_hosting: firebaseapphosting/v1
  firebase_data_connect: firebasedataconnect/v1
  firebase_database: firebasedatabase/v1beta
  firebase_extensions: ''
  firebase_hosting: firebasehosting/v1
  firebase_remote_config: ''
  firebase_storage: firebasestorage/v1beta
  firebaserules: firebaserules/v1
  firestore: firestore/v1
  folder_access_approval: accessapproval/v1
  gke_backup: gkebackup/v1
  gke_hub: gkehub/v1
  gkeonprem: gkeonprem/v1
  healthcare: healthcare/v1
  hypercomputecluster: hypercomputecluster/v1
  iam: iam/v1
  iam_access_boundary_policy: ''
  iam_folders: ''
  iam_organizations: ''
  iam_principal_access_boundary_policy: ''
  iam_projects: ''
  iap: iap/v1
  identity_platform: identitytoolkit/v2
  integration_connectors: connectors/v1
  integrations: integrations/v1
  kms: cloudkms/v1
  logging: logging/v2
  looker: looker/v1
  managed_kafka: managedkafka/v1
  memcache: memcache/v1
  migration_center: migrationcenter/v1
  ml_engine: ml/v1
  monitoring: monitoring/v3
  netapp: netapp/v1
  network_connectivity: networkconnectivity/v1
  network_management: networkmanagement/v1
  network_security: networksecurity/v1
  network_services: networkservices/v1
  notebooks: notebooks/v1
  observability: observability/v1
  oracle_database: oracledatabase/v1
  org_policy: orgpolicy/v2
  organization_access_approval: accessapproval/v1
  os_config: osconfig/v1
  os_config_v2: osconfig/v2
  os_login: oslogin/v1
  parallelstore: parallelstore/v1
  parameter_manager: parametermanager/v1
  privateca: privateca/v1
  project_access_approval: accessapproval/v1
  public_ca: publicca/v1
  pubsub: pubsub/v1
  pubsub_lite: pubsublite/v1
  recaptcha_enterprise: recaptchaenterprise/v1
  redis: redis/v1
  resource_manager: cloudresourcemanager/v3
  runtimeconfig: runtimeconfig/v1
  saas_runtime: saasservicemgmt/v1
  scc: securitycenter/v1
  scc_management: ''
  scc_v2: ''
  secret_manager: secretmanager/v1
  secure_source_manager: securesourcemanager/v1
  security_scanner: websecurityscanner/v1
  securityposture: securityposture/v1
  service_directory: servicedirectory/v1
  service_networking: servicenetworking/v1
  service_usage: serviceusage/v1
  sourcerepo: sourcerepo/v1
  spanner: spanner/v1
  sql: sqladmin/v1
  storage: storage/v1
  storage_batch_operations: storagebatchoperations/v1
  storage_control: ''
  storage_insights: ''
  storage_transfer: storagetransfer/v1
  tags: cloudresourcemanager/v3
  tpu_v2: tpu/v2
  transcoder: transcoder/v1
  vertex_ai: aiplatform/v1
  vmwareengine: vmwareengine/v1
  vpc_access: vpcaccess/v1
  workbench: notebooks/v2
  workflows: workflows/v1
  workstations: workstations/v1

types:
  # Projects, folders and organizations
  project:
    type: cloudresourcemanager/v3:Project
    id: ['projects/{project_id}']
    also: {if: billing_account, type: 'cloudbilling/v1:ProjectBillingInfo', id: 'projects/{project_id}/billingInfo', suffix: billing}
  folder: {type: 'cloudresourcemanager/v3:Folder'}
  billing_project_info: {type: 'cloudbilling/v1:ProjectBillingInfo', id: ['projects/{project}/billingInfo']}
  billing_subaccount: {hosted: Terraform only renames it on delete}
  project_service:
    type: serviceusage/v1:Service
    id: ['projects/{project}/services/{service}']
    inputs: {disableOnDestroy: disable_on_destroy}
  project_service_identity: {hosted: no call reads it}
  project_default_service_accounts: {hosted: it is an action and no object}
  resource_manager_lien: {id: ['liens/{name}']}
  tags_tag_binding: {id: ['tagBindings/{=parent}/tagValues/{tag_value}']}
  org_policy_custom_constraint: {id: ['{+parent}/customConstraints/{name}']}
  org_policy_policy: {id: ['{+parent}/policies/{name}']}
  access_context_manager_access_policy: {id: ['accessPolicies/{name}']}
  access_context_manager_service_perimeter_resource:
    type: accesscontextmanager/v1:ServicePerimeterProject
    id: ['{+perimeter_name}/status/{+resource}']
    parent: {id: '{+perimeter_name}', omit: [status.resources]}
  access_context_manager_service_perimeter_dry_run_resource:
    type: accesscontextmanager/v1:ServicePerimeterDryRunProject
    id: ['{+perimeter_name}/spec/{+resource}']
    parent: {id: '{+perimeter_name}', omit: [spec.resources]}
  access_context_manager_service_perimeter_ingress_policy: {parent: {id: '{+perimeter}', omit: [status.ingressPolicies]}}
  access_context_manager_service_perimeter_egress_policy: {parent: {id: '{+perimeter}', omit: [status.egressPolicies]}}
  access_context_manager_service_perimeter_dry_run_ingress_policy: {parent: {id: '{+perimeter}', omit: [spec.ingressPolicies]}}
  access_context_manager_service_perimeter_dry_run_egress_policy: {parent: {id: '{+perimeter}', omit: [spec.egressPolicies]}}
  access_context_manager_access_level_condition: {parent: {id: '{+access_level}', omit: [basic.conditions]}}

  # Accounts and roles
  service_account: {type: 'iam/v1:ServiceAccount'}
  service_account_key: {type: 'iam/v1:Key', issued: {privateKeyData: private_key}}
  project_iam_custom_role: {type: 'iam/v1:Role'}
  organization_iam_custom_role: {type: 'iam/v1:OrganizationRole'}
  iam_deny_policy: {type: 'iam/v2:DenyPolicy', id: ['policies/{%parent}/denypolicies/{name}']}
  iam_workload_identity_pool:
    id: ['projects/{project}/locations/global/workloadIdentityPools/{workload_identity_pool_id}']

  # Grants whose ids do not start with the target's relative name.
  project_iam: {type: cloudresourcemanager/v3, id: ['projects/{project}']}
  folder_iam: {type: cloudresourcemanager/v3, id: ['folders/{folder}']}
  organization_iam: {type: cloudresourcemanager/v3, id: ['organizations/{org_id}']}
  billing_account_iam: {type: cloudbilling/v1, id: ['billingAccounts/{billing_account_id}']}
  service_account_iam: {type: iam/v1}
  access_context_manager_access_policy_iam: {id: ['accessPolicies/{name}']}
  storage_bucket_iam: {id: ['b/{bucket}']}
  storage_managed_folder_iam: {id: ['b/{bucket}/managedFolders/{=managed_folder}']}
  healthcare_dataset_iam: {id: ['projects/{project}/locations/{location}/datasets/{dataset}']}
  healthcare_dicom_store_iam: {id: ['projects/{project}/locations/{location}/datasets/{dataset}/dicomStores/{store}']}
  healthcare_fhir_store_iam: {id: ['projects/{project}/locations/{location}/datasets/{dataset}/fhirStores/{store}']}
  healthcare_hl7_v2_store_iam: {id: ['projects/{project}/locations/{location}/datasets/{dataset}/hl7V2Stores/{store}']}
  spanner_instance_iam: {id: ['projects/{project}/instances/{instance}']}
  spanner_database_iam: {id: ['projects/{project}/instances/{instance}/databases/{database}']}
  kms_key_ring_iam: {id: ['projects/{project}/locations/{location}/keyRings/{ring}']}
  kms_crypto_key_iam: {id: ['projects/{project}/locations/{location}/keyRings/{ring}/cryptoKeys/{key}']}
  bigquery_dataset_iam:
    parent: &dataset {id: 'projects/{project}/datasets/{dataset_id}', omit: [access]}
  project_iam_audit_config: &audit {hosted: the native type that sets audit configs would own all grants too}
  folder_iam_audit_config: *audit
  organization_iam_audit_config: *audit

  # Networks
  compute_network_peering: {id: ['{+network}/peerings/{name}']}
  compute_network_peering_routes_config: {id: ['projects/{project}/global/networks/{network}/peerings/{peering}/routesConfig']}
  compute_shared_vpc_host_project: {type: 'compute/v1:SharedVpcHost', id: ['projects/{project}/xpnHost']}
  compute_shared_vpc_service_project:
    type: compute/v1:SharedVpcService
    id: ['projects/{host_project}/xpnHost/projects/{service_project}']
  service_networking_connection: {id: ['services/{service}/{+network}']}
  compute_router: {omit: [nats, interfaces, bgpPeers]}
  compute_router_nat: {id: ['projects/{project}/regions/{region}/routers/{router}/nats/{name}']}
  compute_router_interface: &link {hosted: 'a router that declared it would refer to its own tunnels, and neither could go first'}
  compute_router_peer: *link
  compute_router_named_set: {id: ['projects/{project}/regions/{region}/routers/{router}/namedSets/{name}']}
  compute_router_route_policy: {id: ['projects/{project}/regions/{region}/routers/{router}/routePolicies/{name}']}
  compute_vpn_gateway: {type: 'compute/v1:TargetVpnGateway'}
  compute_firewall_policy: &policy {omit: [rules, associations]}
  compute_network_firewall_policy: *policy
  compute_region_network_firewall_policy: *policy
  compute_organization_security_policy: *policy
  compute_firewall_policy_with_rules: {type: 'compute/v1:FirewallPolicy', omit: [associations]}
  compute_network_firewall_policy_with_rules: {type: 'compute/v1:NetworkFirewallPolicy', omit: [associations]}
  compute_region_network_firewall_policy_with_rules: {type: 'compute/v1:RegionNetworkFirewallPolicy', omit: [associations]}
  compute_region_network_firewall_policy_rule:
    id: ['projects/{project}/regions/{region}/firewallPolicies/{firewall_policy}/rules/{priority}']
  compute_organization_security_policy_rule: {id: ['locations/global/securityPolicies/{policy_id}/rules/{priority}']}
  compute_organization_security_policy_association: {id: ['locations/global/securityPolicies/{policy_id}/associations/{name}']}

  # Load balancers
  compute_security_policy_rule:
    id: ['projects/{project}/global/securityPolicies/{security_policy}/rules/{priority}']
    parent: {id: 'projects/{project}/global/securityPolicies/{security_policy}', omit: [rules]}
  compute_region_security_policy_rule:
    id: ['projects/{project}/regions/{region}/securityPolicies/{security_policy}/rules/{priority}']
    parent: {id: 'projects/{project}/regions/{region}/securityPolicies/{security_policy}', omit: [rules]}
  compute_backend_bucket_signed_url_key: {id: ['projects/{project}/global/backendBuckets/{backend_bucket}/signedUrlKeys/{name}']}
  compute_backend_service_signed_url_key: {id: ['projects/{project}/global/backendServices/{backend_service}/signedUrlKeys/{name}']}
  compute_global_network_endpoint:
    id: ['projects/{project}/global/networkEndpointGroups/{global_network_endpoint_group}/endpoint']
  compute_network_endpoint:
    type: compute/v1:ZoneNetworkEndpoint
    id: ['projects/{project}/zones/{zone}/networkEndpointGroups/{network_endpoint_group}/addresses/{ip_address}/ports/{port}']
  compute_region_network_endpoint:
    id: ['projects/{project}/regions/{region}/networkEndpointGroups/{region_network_endpoint_group}/hosts/{fqdn}/ports/{port}']

  # Machines
  compute_instance_from_template: {type: 'compute/v1:Instance'}
  compute_instance_from_machine_image: {type: 'compute/v1:Instance'}
  compute_attached_disk: {parent: {id: &instance 'projects/{project}/zones/{zone}/instances/{instance}', holds: disks}}
  compute_resource_policy_attachment:
    type: compute/v1:InstanceResourcePolicyAttachment
    id: ['projects/{project}/zones/{zone}/instances/{instance}/attachedPolicies/{name}']
    parent: {id: *instance, omit: [resourcePolicies]}
  compute_disk_resource_policy_attachment:
    id: ['projects/{project}/zones/{zone}/disks/{disk}/attachedPolicies/{name}']
    parent: {id: 'projects/{project}/zones/{zone}/disks/{disk}', omit: [resourcePolicies]}
  compute_region_disk_resource_policy_attachment:
    id: ['projects/{project}/regions/{region}/disks/{disk}/attachedPolicies/{name}']
    parent: {id: 'projects/{project}/regions/{region}/disks/{disk}', omit: [resourcePolicies]}
  compute_instance_group_membership: {id: ['projects/{project}/zones/{zone}/instanceGroups/{instance_group}/members/{instance}']}
  compute_instance_group_named_port:
    id: ['projects/{project}/zones/{zone}/instanceGroups/{group}/namedPorts/{name}/ports/{port}']
    parent: {id: 'projects/{project}/zones/{zone}/instanceGroups/{group}', omit: [namedPorts]}
  compute_per_instance_config:
    id: ['projects/{project}/zones/{zone}/instanceGroupManagers/{instance_group_manager}/perInstanceConfigs/{name}']
  compute_region_per_instance_config:
    id: ['projects/{project}/regions/{region}/instanceGroupManagers/{region_instance_group_manager}/perInstanceConfigs/{name}']
  compute_project_cloud_armor_tier: {id: ['projects/{project}/cloudArmorTier']}
  compute_snapshot_settings: {id: ['projects/{project}/global/snapshotSettings']}
  container_cluster:
    id: ['projects/{project}/locations/{location}/clusters/{name}']
    inputs: {removeDefaultNodePool: remove_default_node_pool}
  container_node_pool:
    id: ['projects/{project}/locations/{location}/clusters/{cluster}/nodePools/{name}']
    parent: {id: 'projects/{project}/locations/{location}/clusters/{cluster}', omit: [nodePools, nodeConfig]}
  tpu_v2_vm: {type: 'tpu/v2:Node'}

  # Storage and databases
  storage_bucket: {id: ['b/{name}']}
  storage_bucket_object: {id: ['b/{bucket}/o/{=name}'], inputs: {content: content}}
  storage_notification: {id: ['b/{bucket}/notificationConfigs/{notification_id}']}
  storage_anywhere_cache: {id: ['b/{bucket}/anywhereCaches/{anywhere_cache_id}']}
  storage_bucket_access_control: {id: ['b/{bucket}/acl/{entity}']}
  storage_default_object_access_control: {id: ['b/{bucket}/defaultObjectAcl/{entity}']}
  storage_object_access_control: {id: ['b/{bucket}/o/{=object}/acl/{entity}']}
  storage_folder: {id: ['b/{bucket}/folders/{=name}']}
  storage_managed_folder: {id: ['b/{bucket}/managedFolders/{=name}']}
  storage_hmac_key: {issued: {secret: secret}}
  sql_database_instance: {id: ['projects/{project}/instances/{name}']}
  sql_database: {id: ['projects/{project}/instances/{instance}/databases/{=name}']}
  sql_user: {id: ['projects/{project}/instances/{instance}/users/{=name}'], query: [host]}
  sql_ssl_cert: {id: ['projects/{project}/instances/{instance}/sslCerts/{sha1_fingerprint}'], issued: {certPrivateKey: private_key}}
  spanner_instance: {id: ['projects/{project}/instances/{name}']}
  spanner_instance_config: {id: ['projects/{project}/instanceConfigs/{name}']}
  spanner_database: {id: ['projects/{project}/instances/{instance}/databases/{name}']}
  bigtable_gc_policy: {parent: {id: 'projects/{project}/instances/{instance_name}/tables/{table}', holds: columnFamilies}}
  bigquery_dataset_access:
    type: bigquery/v2:DatasetAuthorizedView
    id: ['projects/{project}/datasets/{dataset_id}/authorized/{view.project_id}/{view.dataset_id}/{view.table_id}']
    parent: *dataset
  secret_manager_secret_version:
    id: ['{+secret}/versions/{version}', 'projects/{project}/secrets/{secret}/versions/{version}']
    <<: &disabled {hosted: a disabled version cannot be read, when: {enabled: ['false']}}
  secret_manager_regional_secret_version: {<<: *disabled, id: ['{+secret}/versions/{version}']}

  # Logs and monitoring
  logging_metric: {id: ['projects/{project}/metrics/{=name}']}
  logging_project_sink:
    inputs: {uniqueWriterIdentity: unique_writer_identity} # an update fails without it
    <<: &sink {hosted: Google made it and it cannot be deleted, when: {name: [_Default, _Required]}}
  logging_folder_sink: *sink
  logging_organization_sink: *sink
  logging_billing_account_sink: *sink
  logging_project_bucket_config:
    type: logging/v2:Bucket
    <<: &bucket {hosted: Google made it and it cannot be deleted, when: {bucket_id: [_Default, _Required]}}
  logging_folder_bucket_config: {<<: *bucket, type: 'logging/v2:FolderBucket'}
  logging_organization_bucket_config: {<<: *bucket, type: 'logging/v2:OrganizationBucket'}
  logging_billing_account_bucket_config: {<<: *bucket, type: 'logging/v2:BillingAccountBucket'}
  logging_linked_dataset: {type: 'logging/v2:Link'}
  monitoring_alert_policy: {omit: ['conditions[*].name']}
  monitoring_dashboard: {type: monitoring/v1}
  monitoring_monitored_project:
    type: monitoring/v1:MetricsScopeProject
    id: ['locations/global/metricsScopes/{metrics_scope}/projects/{name}']
  monitoring_metric_descriptor: {id: ['projects/{project}/metricDescriptors/{=type}']}
  monitoring_slo: {type: 'monitoring/v3:ServiceLevelObjective'}

  # The rest
  app_engine_application: {type: 'appengine/v1:App', id: ['apps/{project}']}
  app_engine_firewall_rule: {type: 'appengine/v1:IngressRule'}
  apigee_environment_api_revision_deployment: {id: ['{+id}/deployments']}
  binary_authorization_policy: {id: ['projects/{project}/policy']}
  cloud_run_service: {id: ['projects/{project}/locations/{location}/services/{name}']}
  cloudbuild_trigger: {id: ['projects/{project}/locations/{location}/triggers/{trigger_id}']}
  colab_notebook_execution: {type: 'aiplatform/v1:NotebookExecutionJob'}
  colab_runtime_template: {type: 'aiplatform/v1:NotebookRuntimeTemplate'}
  dataflow_job: &job {hosted: Terraform drains or cancels it on delete}
  dataflow_flex_template_job: *job
  dialogflow_agent: {id: ['projects/{project}/agent']}
  dns_record_set:
    type: dns/v1:ResourceRecordSet
    id: ['projects/{project}/managedZones/{managed_zone}/rrsets/{name}/{type}']
  dns_managed_zone: {id: ['projects/{project}/managedZones/{name}']}
  firebase_app_check_service_config: {type: 'firebaseappcheck/v1:Service'}
  firebase_apple_app: {type: 'firebase/v1beta1:IosApp'}
  os_config_v2_policy_orchestrator_for_folder: {type: 'osconfig/v2:FolderPolicyOrchestrator'}
  os_config_v2_policy_orchestrator_for_organization: {type: 'osconfig/v2:OrganizationPolicyOrchestrator'}
  sourcerepo_repository: {type: 'sourcerepo/v1:Repo', id: ['projects/{project}/repos/{=name}']}
  vertex_ai_metadata_store: {id: ['projects/{project}/locations/{region}/metadataStores/{name}']}

  # Named in the plural, or after something else
  apigee_api_deployment: {type: 'apigee/v1:ApiRevisionDeployment'}
  apigee_env_references: {type: 'apigee/v1:Reference'}
  blockchain_node_engine_blockchain_nodes: {type: 'blockchainnodeengine/v1:BlockchainNode'}
  dialogflow_cx_security_settings: {type: 'dialogflow/v3:SecuritySetting'}
  firestore_user_creds: {type: 'firestore/v1:UserCred'}
  network_security_url_lists: {type: 'networksecurity/v1:UrlList'}
  network_services_service_lb_policies: {type: 'networkservices/v1:ServiceLbPolicy'}
  os_config_guest_policies: {type: 'osconfig/v1beta:GuestPolicy'}
