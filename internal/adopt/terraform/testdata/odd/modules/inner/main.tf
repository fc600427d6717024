terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}
variable "seed" {}
resource "random_password" "this" {
  length  = 12
  keepers = { seed = var.seed }
}
