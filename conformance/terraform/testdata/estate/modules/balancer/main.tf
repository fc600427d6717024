terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "subnet" { type = string }

resource "google_compute_instance_template" "web" {
  name_prefix  = "web-"
  machine_type = "e2-small"
  disk { source_image = "debian-cloud/debian-12" }
  network_interface { subnetwork = var.subnet }
}

resource "google_compute_health_check" "web" {
  name = "web"
  http_health_check { port = 80 }
}

resource "google_compute_instance_group_manager" "web" {
  name               = "web"
  base_instance_name = "web"
  target_size        = 2
  version { instance_template = google_compute_instance_template.web.self_link }
  named_port {
    name = "http"
    port = 80
  }
}

resource "google_compute_security_policy" "web" {
  name = "web"
  rule {
    priority = 100
    action   = "deny(403)"
    match {
      versioned_expr = "SRC_IPS_V1"
      config { src_ip_ranges = ["192.0.2.0/24"] }
    }
  }
  rule {
    priority = 2147483647
    action   = "allow"
    match {
      versioned_expr = "SRC_IPS_V1"
      config { src_ip_ranges = ["*"] }
    }
  }
}

resource "google_compute_backend_service" "web" {
  name            = "web"
  port_name       = "http"
  health_checks   = [google_compute_health_check.web.self_link]
  security_policy = google_compute_security_policy.web.self_link
  backend { group = google_compute_instance_group_manager.web.instance_group }
}

resource "google_storage_bucket" "static" {
  name     = "acme-static"
  location = "US"
}

resource "google_compute_backend_bucket" "static" {
  name        = "static"
  bucket_name = google_storage_bucket.static.name
  enable_cdn  = true
}

resource "google_compute_url_map" "web" {
  name            = "web"
  default_service = google_compute_backend_service.web.self_link
  host_rule {
    hosts        = ["static.example.test"]
    path_matcher = "static"
  }
  path_matcher {
    name            = "static"
    default_service = google_compute_backend_bucket.static.self_link
  }
}

resource "google_compute_managed_ssl_certificate" "web" {
  name = "web"
  managed { domains = ["www.example.test"] }
}

resource "google_compute_ssl_policy" "web" {
  name            = "web"
  profile         = "MODERN"
  min_tls_version = "TLS_1_2"
}

resource "google_compute_target_https_proxy" "web" {
  name             = "web"
  url_map          = google_compute_url_map.web.self_link
  ssl_certificates = [google_compute_managed_ssl_certificate.web.self_link]
  ssl_policy       = google_compute_ssl_policy.web.self_link
}

resource "google_compute_global_address" "web" {
  name = "web"
}

resource "google_compute_global_forwarding_rule" "web" {
  name       = "web"
  target     = google_compute_target_https_proxy.web.self_link
  ip_address = google_compute_global_address.web.address
  port_range = "443"
}

resource "google_dns_managed_zone" "public" {
  name     = "public"
  dns_name = "example.test."
}

resource "google_dns_record_set" "www" {
  managed_zone = google_dns_managed_zone.public.name
  name         = "www.${google_dns_managed_zone.public.dns_name}"
  type         = "A"
  ttl          = 300
  rrdatas      = [google_compute_global_address.web.address]
}

output "address" { value = google_compute_global_address.web.address }
