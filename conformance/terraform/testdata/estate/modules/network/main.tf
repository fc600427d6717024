terraform {
  required_providers {
    google = { source = "registry.terraform.io/hashicorp/google" }
  }
}

variable "name" { type = string }
variable "subnets" { type = map(string) }

resource "google_compute_network" "this" {
  name                    = var.name
  auto_create_subnetworks = false
}

resource "google_compute_subnetwork" "this" {
  for_each                 = var.subnets
  name                     = each.key
  network                  = google_compute_network.this.id
  ip_cidr_range            = each.value
  private_ip_google_access = true
}

resource "google_compute_subnetwork_iam_member" "builders" {
  subnetwork = google_compute_subnetwork.this["apps"].name
  role       = "roles/compute.networkUser"
  member     = "group:builders@example.com"
}

resource "google_compute_firewall" "ssh" {
  name          = "ssh"
  network       = google_compute_network.this.name
  source_ranges = ["35.235.240.0/20"]
  target_tags   = ["ssh"]
  allow {
    protocol = "tcp"
    ports    = ["22"]
  }
}

resource "google_compute_route" "out" {
  name             = "out"
  network          = google_compute_network.this.name
  dest_range       = "0.0.0.0/0"
  next_hop_gateway = "default-internet-gateway"
}

resource "google_compute_address" "egress" {
  name = "egress"
}

resource "google_compute_router" "this" {
  name    = var.name
  network = google_compute_network.this.id
}

resource "google_compute_router_nat" "this" {
  name                               = var.name
  router                             = google_compute_router.this.name
  nat_ip_allocate_option             = "MANUAL_ONLY"
  nat_ips                            = [google_compute_address.egress.self_link]
  source_subnetwork_ip_ranges_to_nat = "ALL_SUBNETWORKS_ALL_IP_RANGES"
}

resource "google_compute_global_address" "services" {
  name          = "services"
  purpose       = "VPC_PEERING"
  address_type  = "INTERNAL"
  prefix_length = 16
  network       = google_compute_network.this.id
}

resource "google_service_networking_connection" "this" {
  network                 = google_compute_network.this.id
  service                 = "servicenetworking.googleapis.com"
  reserved_peering_ranges = [google_compute_global_address.services.name]
}

resource "google_vpc_access_connector" "this" {
  name          = var.name
  network       = google_compute_network.this.name
  ip_cidr_range = "10.1.0.0/28"
  min_instances = 2
  max_instances = 3
}

resource "google_dns_policy" "this" {
  name           = var.name
  enable_logging = true
  networks { network_url = google_compute_network.this.self_link }
}

output "id" { value = google_compute_network.this.id }
output "subnets" { value = { for name, subnet in google_compute_subnetwork.this : name => subnet.id } }
