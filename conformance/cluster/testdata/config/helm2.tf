terraform {
  required_providers {
    helm = { source = "registry.terraform.io/hashicorp/helm" }
  }
}

variable "repository" {}

resource "helm_release" "remote" {
  name             = "remote"
  namespace        = "helm2"
  create_namespace = true
  repository       = var.repository
  chart            = "shop"
  version          = "~1.2"
  wait             = false
  values           = ["color: blue\nsize: 4000000"]
  set {
    name  = "extra.list"
    value = "{1,two}"
  }
  set_list {
    name  = "extra.hosts"
    value = ["a", "b"]
  }
  set_sensitive {
    name  = "password"
    value = "made-up-4711"
  }
}
