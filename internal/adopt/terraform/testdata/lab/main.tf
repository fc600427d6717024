terraform {
  required_providers {
    lab = { source = "purlin/lab", version = "1.0.0" }
  }
}
variable "here" {}
variable "there" {}
provider "lab" { dir = var.here }
provider "lab" {
  alias = "there"
  dir   = var.there
}
resource "lab_thing" "full" {
  name     = "full"
  enabled  = false
  password = "made-up-password-1"
  tags     = { open = "plain", hidden = sensitive("made-up-tag-2") }
  zones    = ["b", "a"]
  payload  = { a = [1, "x"] }
  owner    = { email = "a@example.test" }
  network { cidr = sensitive("10.9.8.0/24") }
  rule { port = 80 }
  rule {
    port     = 53
    protocol = "udp"
  }
  member { user = "ann" }
}
resource "lab_ticket" "t" {
  for_each = toset(["kept", "gone", "tainted"])
  name     = each.key
}
resource "lab_note" "far" {
  provider = lab.there
  name     = "far"
}
