terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
    tls    = { source = "registry.terraform.io/hashicorp/tls" }
    local  = { source = "registry.terraform.io/hashicorp/local" }
  }
}
provider "random" { alias = "other" }
provider "tls" { alias = "b" }
variable "token" {
  default   = "made-up-token-4711"
  sensitive = true
}
resource "random_password" "db" {
  count   = 2
  length  = 20
  special = false
}
resource "random_pet" "name" {
  provider = random.other
  keepers  = {}
}
resource "random_id" "k" {
  for_each    = toset(["a b", "it's", "q\"x", "$${y}", "é", "a-b", ""])
  byte_length = 4
  keepers     = { pet = random_pet.name.id, n = null }
}
resource "random_integer" "i" {
  min = 0
  max = 10
}
resource "random_shuffle" "s" { input = ["a", "b", "c"] }
resource "random_uuid" "u" {}
resource "random_bytes" "b" { length = 16 }
resource "random_string" "s" {
  length           = 8
  upper            = false
  override_special = "_"
  min_special      = 1
}
resource "tls_private_key" "ca" {
  provider    = tls.b
  algorithm   = "ECDSA"
  ecdsa_curve = "P256"
}
resource "tls_self_signed_cert" "ca" {
  private_key_pem       = tls_private_key.ca.private_key_pem
  validity_period_hours = 87600
  allowed_uses          = ["cert_signing"]
  is_ca_certificate     = true
  dns_names             = []
  subject { common_name = "ca" }
}
data "tls_public_key" "ca" { private_key_pem = tls_private_key.ca.private_key_pem }
resource "local_file" "pub" {
  filename        = "${path.module}/out/pub.pem"
  content         = data.tls_public_key.ca.public_key_pem
  file_permission = "0644"
}
resource "local_file" "env" {
  filename = "out/env"
  content  = "TOKEN=${var.token}\nPW=${random_password.db[1].result}\n"
}
resource "local_sensitive_file" "key" {
  filename = "out/key.pem"
  content  = tls_private_key.ca.private_key_pem
}
resource "random_uuid" "after" { depends_on = [terraform_data.d] }
resource "terraform_data" "d" { input = { a = random_uuid.u.result } }
module "app" {
  for_each = toset(["eu", "us.1"])
  source   = "./modules/app"
  prefix   = random_pet.name.id
}
output "pet" { value = random_pet.name.id }
output "password" {
  value     = random_password.db[0].result
  sensitive = true
}
output "token" {
  value     = var.token
  sensitive = true
}
output "all" { value = { for k, m in module.app : k => m.id } }
output "n" { value = 1.5 }
output "list" { value = [1, "a", null, true] }
output "url" { value = "https://${random_pet.name.id}.example.test" }
