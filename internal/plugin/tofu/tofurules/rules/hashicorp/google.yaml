version: 1
evidence: model-labelled from what the types are
holdings:
  none:
    - google_*_iam_audit_config
    - google_*_iam_binding
    - google_*_iam_member
    - google_*_iam_policy
    - google_*_access_control
    - google_billing_budget
    - google_cloud_identity_group_membership
    - google_cloud_scheduler_job
    - google_compute_*backend_service
    - google_compute_*forwarding_rule
    - google_compute_*health_check
    - google_compute_*instance_template
    - google_compute_*url_map
    - google_compute_*autoscaler
    - google_compute_backend_bucket
    - google_compute_firewall
    - google_compute_network
    - google_compute_network_peering
    - google_compute_route
    - google_compute_router
    - google_compute_router_nat
    - google_compute_subnetwork
    - google_compute_*target_*_proxy
    - google_dns_record_set
    - google_essential_contacts_contact
    - google_eventarc_trigger
    - google_logging_*_exclusion
    - google_logging_*_sink
    - google_monitoring_alert_policy
    - google_monitoring_notification_channel
    - google_monitoring_uptime_check_config
    - google_org_policy_policy
    - google_project_iam_custom_role
    - google_pubsub_topic
    - google_sql_user
    - google_storage_notification
    - google_tags_tag_binding
locators:
  project: [GOOGLE_PROJECT, GOOGLE_CLOUD_PROJECT, GCLOUD_PROJECT, CLOUDSDK_CORE_PROJECT]
  region: [GOOGLE_REGION, GCLOUD_REGION, CLOUDSDK_COMPUTE_REGION]
  zone: [GOOGLE_ZONE, GCLOUD_ZONE, CLOUDSDK_COMPUTE_ZONE]
secrets: [access_token, credentials, external_credentials]
importIds: # model-labelled from the forms of import that the provider takes
  google_bigquery_dataset: "projects/{project}/datasets/{dataset_id}"
  google_compute_network: "projects/{project}/global/networks/{name}"
  google_dns_managed_zone: "projects/{project}/managedZones/{name}"
  google_pubsub_subscription: "projects/{project}/subscriptions/{name}"
  google_pubsub_topic: "projects/{project}/topics/{name}"
  google_secret_manager_secret: "projects/{project}/secrets/{secret_id}"
  google_sql_database_instance: "projects/{project}/instances/{name}"
  google_storage_bucket: "{name}"
