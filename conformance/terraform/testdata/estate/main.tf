# What a small company might have. The test gives the providers their endpoints through the environment.

terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

provider "google" {
  project       = local.project
  region        = "us-central1"
  zone          = "us-central1-a"
  poll_interval = "100ms"
  batching { send_after = "100ms" }
}

provider "google" {
  alias         = "europe"
  project       = "acme-europe"
  region        = "europe-west1"
  poll_interval = "100ms"
}

locals {
  project = "acme-prod"
}

resource "google_project_service" "api" {
  for_each = toset(["compute.googleapis.com", "pubsub.googleapis.com", "run.googleapis.com"])
  service  = each.key
}

module "network" {
  source  = "./modules/network"
  name    = "main"
  subnets = { apps = "10.0.0.0/20", nodes = "10.0.16.0/20" }
}

module "data" {
  source  = "./modules/data"
  network = module.network.id
  key     = google_kms_crypto_key.data.id
}

module "service" {
  for_each = { shop = 4, billing = 2 }
  source   = "./modules/service"
  name     = each.key
  most     = each.value
  secret   = module.data.password_secret
  topic    = google_pubsub_topic.events.id
}

module "balancer" {
  source = "./modules/balancer"
  subnet = module.network.subnets["apps"]
}

# Europe

resource "google_compute_network" "europe" {
  provider                = google.europe
  name                    = "europe"
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "europe" {
  provider      = google.europe
  name          = "apps"
  network       = google_compute_network.europe.id
  ip_cidr_range = "10.8.0.0/20"
}

resource "google_storage_bucket" "archive" {
  provider = google.europe
  name     = "acme-archive"
  location = "EU"
  versioning { enabled = true }
  lifecycle_rule {
    action { type = "Delete" }
    condition { age = 365 }
  }
}

resource "google_compute_network_peering" "out" {
  name         = "to-europe"
  network      = module.network.id
  peer_network = google_compute_network.europe.id
}

resource "google_compute_network_peering" "back" {
  name         = "to-main"
  network      = google_compute_network.europe.id
  peer_network = module.network.id
  depends_on   = [google_compute_network_peering.out]
}

# Events

resource "google_pubsub_schema" "order" {
  name       = "order"
  type       = "AVRO"
  definition = jsonencode({ type = "record", name = "Order", fields = [{ name = "id", type = "string" }] })
}

resource "google_pubsub_topic" "events" {
  name                       = "events"
  message_retention_duration = "86400s"
  labels                     = { team = "shop" }
  schema_settings {
    schema   = google_pubsub_schema.order.id
    encoding = "JSON"
  }
}

resource "google_pubsub_topic_iam_binding" "publishers" {
  topic   = google_pubsub_topic.events.name
  role    = "roles/pubsub.publisher"
  members = [for service in module.service : service.member]
}

resource "google_cloud_scheduler_job" "nightly" {
  name     = "nightly"
  schedule = "0 3 * * *"
  pubsub_target {
    topic_name = google_pubsub_topic.events.id
    data       = base64encode("tick")
  }
}

resource "google_cloud_tasks_queue" "mail" {
  name     = "mail"
  location = "us-central1"
}

# Keys and access

resource "google_kms_key_ring" "main" {
  name     = "main"
  location = "us-central1"
}

resource "google_kms_crypto_key" "data" {
  name            = "data"
  key_ring        = google_kms_key_ring.main.id
  rotation_period = "7776000s"
}

resource "google_kms_crypto_key_iam_member" "ci" {
  crypto_key_id = google_kms_crypto_key.data.id
  role          = "roles/cloudkms.cryptoKeyEncrypterDecrypter"
  member        = google_service_account.ci.member
}

resource "google_service_account" "ci" {
  account_id   = "ci-runner"
  display_name = "Builds and deploys"
}

resource "google_service_account_key" "ci" {
  service_account_id = google_service_account.ci.name
}

resource "google_project_iam_custom_role" "deployer" {
  role_id     = "deployer"
  title       = "Deployer"
  permissions = ["run.services.get", "run.services.update"]
}

resource "google_project_iam_member" "deployer" {
  project = local.project
  role    = google_project_iam_custom_role.deployer.id
  member  = google_service_account.ci.member
}

resource "google_project_iam_member" "contractor" {
  project = local.project
  role    = "roles/viewer"
  member  = "user:ann@example.com"
  condition {
    title      = "until spring"
    expression = "request.time < timestamp(\"2100-03-01T00:00:00Z\")"
  }
}

resource "google_project_iam_binding" "auditors" {
  project = local.project
  role    = "roles/logging.viewer"
  members = ["group:audit@example.com", "user:bo@example.com"]
}

resource "google_iam_workload_identity_pool" "ci" {
  workload_identity_pool_id = "builds"
}

resource "google_iam_workload_identity_pool_provider" "ci" {
  workload_identity_pool_id          = google_iam_workload_identity_pool.ci.workload_identity_pool_id
  workload_identity_pool_provider_id = "forge"
  attribute_mapping                  = { "google.subject" = "assertion.sub" }
  oidc { issuer_uri = "https://forge.example.com" }
}

resource "google_service_account_iam_member" "ci" {
  service_account_id = google_service_account.ci.name
  role               = "roles/iam.workloadIdentityUser"
  member             = "principalSet://iam.googleapis.com/${google_iam_workload_identity_pool.ci.name}/*"
}

resource "google_org_policy_policy" "no_serial_port" {
  name   = "projects/${local.project}/policies/compute.disableSerialPortAccess"
  parent = "projects/${local.project}"
  spec {
    rules { enforce = "TRUE" }
  }
}

resource "google_artifact_registry_repository" "images" {
  repository_id = "images"
  location      = "us-central1"
  format        = "DOCKER"
}

resource "google_artifact_registry_repository_iam_member" "ci" {
  repository = google_artifact_registry_repository.images.name
  location   = "us-central1"
  role       = "roles/artifactregistry.writer"
  member     = google_service_account.ci.member
}

# Machines

resource "google_compute_disk" "scratch" {
  name = "scratch"
  type = "pd-balanced"
  size = 50
}

resource "google_compute_resource_policy" "daily" {
  name = "daily"
  snapshot_schedule_policy {
    schedule {
      daily_schedule {
        days_in_cycle = 1
        start_time    = "04:00"
      }
    }
  }
}

resource "google_compute_disk_resource_policy_attachment" "scratch" {
  name = google_compute_resource_policy.daily.name
  disk = google_compute_disk.scratch.name
}

resource "google_compute_instance" "bastion" {
  count        = 2
  name         = "bastion-${count.index}"
  machine_type = "e2-small"
  tags         = ["ssh"]
  metadata     = { enable-oslogin = "TRUE" }
  boot_disk {
    initialize_params { image = "debian-cloud/debian-12" }
  }
  network_interface { subnetwork = module.network.subnets["apps"] }
  service_account {
    email  = google_service_account.ci.email
    scopes = ["cloud-platform"]
  }
}

resource "google_container_cluster" "main" {
  name                     = "main"
  location                 = "us-central1"
  network                  = module.network.id
  subnetwork               = module.network.subnets["nodes"]
  initial_node_count       = 1
  remove_default_node_pool = true
  deletion_protection      = false
}

resource "google_container_node_pool" "work" {
  name       = "work"
  cluster    = google_container_cluster.main.id
  node_count = 2
  node_config { machine_type = "e2-standard-4" }
}

# Watching

resource "google_logging_project_sink" "audit" {
  name        = "audit"
  destination = "storage.googleapis.com/${google_storage_bucket.archive.name}"
  filter      = "severity>=WARNING"
}

resource "google_logging_metric" "errors" {
  name   = "shop/errors"
  filter = "severity>=ERROR"
}

resource "google_logging_project_exclusion" "debug" {
  name   = "debug"
  filter = "severity<=DEBUG"
}

resource "google_monitoring_notification_channel" "mail" {
  display_name = "On call"
  type         = "email"
  labels       = { email_address = "oncall@example.com" }
}

resource "google_monitoring_alert_policy" "silent" {
  display_name          = "Silent"
  combiner              = "OR"
  notification_channels = [google_monitoring_notification_channel.mail.name]
  conditions {
    display_name = "No requests"
    condition_absent {
      duration = "300s"
      filter   = "metric.type=\"run.googleapis.com/request_count\""
    }
  }
}

resource "google_monitoring_uptime_check_config" "front" {
  display_name = "Front page"
  timeout      = "10s"
  http_check { path = "/" }
  monitored_resource {
    type   = "uptime_url"
    labels = { project_id = local.project, host = "www.example.test" }
  }
}

output "address" { value = module.balancer.address }

output "password" {
  value     = module.data.password
  sensitive = true
}
