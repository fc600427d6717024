terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}

variable "network" { type = string }
variable "key" { type = string }

resource "random_password" "app" {
  length  = 24
  special = false
}

resource "random_id" "suffix" {
  byte_length = 3
}

resource "google_sql_database_instance" "main" {
  name                = "main"
  database_version    = "POSTGRES_16"
  deletion_protection = false
  settings {
    tier = "db-custom-1-3840"
    backup_configuration { enabled = true }
  }
}

resource "google_sql_database" "app" {
  name     = "app"
  instance = google_sql_database_instance.main.name
}

resource "google_sql_user" "app" {
  name     = "app"
  instance = google_sql_database_instance.main.name
  password = random_password.app.result
}

resource "google_secret_manager_secret" "password" {
  secret_id = "password"
  replication {
    auto {}
  }
}

resource "google_secret_manager_secret_version" "password" {
  secret      = google_secret_manager_secret.password.id
  secret_data = random_password.app.result
}

resource "google_redis_instance" "cache" {
  name               = "cache"
  memory_size_gb     = 1
  authorized_network = var.network
}

resource "google_storage_bucket" "uploads" {
  name                        = "acme-uploads-${random_id.suffix.hex}"
  location                    = "US-CENTRAL1"
  uniform_bucket_level_access = true
  force_destroy               = true
  encryption { default_kms_key_name = var.key }
}

resource "google_storage_bucket_object" "readme" {
  bucket  = google_storage_bucket.uploads.name
  name    = "docs/read me.txt"
  content = "Uploads go here."
}

resource "google_storage_bucket_iam_member" "readers" {
  bucket = google_storage_bucket.uploads.name
  role   = "roles/storage.objectViewer"
  member = "group:support@example.com"
}

resource "google_pubsub_topic" "uploads" {
  name = "uploads"
}

data "google_iam_policy" "uploads" {
  binding {
    role    = "roles/pubsub.publisher"
    members = ["group:support@example.com"]
  }
}

resource "google_pubsub_topic_iam_policy" "uploads" {
  topic       = google_pubsub_topic.uploads.name
  policy_data = data.google_iam_policy.uploads.policy_data
}

resource "google_storage_notification" "uploads" {
  bucket         = google_storage_bucket.uploads.name
  topic          = google_pubsub_topic.uploads.id
  payload_format = "JSON_API_V1"
}

resource "google_bigquery_dataset" "sales" {
  dataset_id = "sales"
  location   = "US"
}

resource "google_bigquery_dataset_iam_member" "analysts" {
  dataset_id = google_bigquery_dataset.sales.dataset_id
  role       = "roles/bigquery.dataViewer"
  member     = "group:analysts@example.com"
}

resource "google_bigquery_table" "orders" {
  dataset_id          = google_bigquery_dataset.sales.dataset_id
  table_id            = "orders"
  deletion_protection = false
  schema              = jsonencode([{ name = "id", type = "STRING" }, { name = "at", type = "TIMESTAMP" }])
  time_partitioning {
    type  = "DAY"
    field = "at"
  }
}

resource "google_spanner_instance" "ledger" {
  name             = "ledger"
  display_name     = "Ledger"
  config           = "regional-us-central1"
  processing_units = 100
}

resource "google_spanner_instance_iam_member" "analysts" {
  instance = google_spanner_instance.ledger.name
  role     = "roles/spanner.viewer"
  member   = "group:analysts@example.com"
}

output "password_secret" { value = google_secret_manager_secret.password.secret_id }

output "password" {
  value     = random_password.app.result
  sensitive = true
}
