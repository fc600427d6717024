terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "name" { type = string }
variable "most" { type = number }
variable "secret" { type = string }
variable "topic" { type = string }

resource "google_service_account" "this" {
  account_id = "${var.name}-service"
}

resource "google_project_iam_member" "this" {
  for_each = toset(["roles/logging.logWriter", "roles/cloudsql.client"])
  project  = google_service_account.this.project
  role     = each.key
  member   = google_service_account.this.member
}

resource "google_secret_manager_secret_iam_member" "this" {
  secret_id = var.secret
  role      = "roles/secretmanager.secretAccessor"
  member    = google_service_account.this.member
}

resource "google_cloud_run_v2_service" "this" {
  name                = var.name
  location            = "us-central1"
  deletion_protection = false
  template {
    service_account = google_service_account.this.email
    scaling { max_instance_count = var.most }
    containers {
      image = "example.com/${var.name}:1"
      env {
        name = "PASSWORD"
        value_source {
          secret_key_ref {
            secret  = var.secret
            version = "latest"
          }
        }
      }
    }
  }
  depends_on = [google_secret_manager_secret_iam_member.this]
}

resource "google_cloud_run_v2_service_iam_member" "public" {
  name     = google_cloud_run_v2_service.this.name
  location = google_cloud_run_v2_service.this.location
  role     = "roles/run.invoker"
  member   = "allUsers"
}

resource "google_cloud_run_v2_job" "migrate" {
  name                = "${var.name}-migrate"
  location            = "us-central1"
  deletion_protection = false
  template {
    template {
      service_account = google_service_account.this.email
      containers { image = "example.com/${var.name}:1" }
    }
  }
}

resource "google_pubsub_subscription" "this" {
  name                 = var.name
  topic                = var.topic
  ack_deadline_seconds = 30
}

resource "google_pubsub_subscription_iam_member" "this" {
  subscription = google_pubsub_subscription.this.name
  role         = "roles/pubsub.subscriber"
  member       = google_service_account.this.member
}

output "member" { value = google_service_account.this.member }
