terraform {
  required_providers {
    random = { source = "registry.terraform.io/hashicorp/random" }
  }
}
variable "prefix" {}
resource "random_pet" "this" { prefix = var.prefix }
module "inner" {
  count  = 2
  source = "../inner"
  seed   = random_pet.this.id
}
output "id" { value = random_pet.this.id }
