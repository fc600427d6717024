terraform {
  required_providers {
    helm       = { source = "registry.terraform.io/hashicorp/helm" }
    kubernetes = { source = "registry.terraform.io/hashicorp/kubernetes" }
  }
}

variable "repository" {}

resource "kubernetes_namespace_v1" "apps" {
  metadata { name = "helm3" }
}

resource "helm_release" "remote" {
  name       = "remote"
  namespace  = kubernetes_namespace_v1.apps.id
  repository = var.repository
  chart      = "shop"
  wait       = false
  values     = ["color: grey\nextra: {a: {b: 1}, gone: null}", yamlencode({ color = "blue", extra = { a = { c = 2.5 } } })]
  set = [
    { name = "extra.dotted\\.key", value = "x\\,y" },
    { name = "extra.list[1].on", value = "true" },
    { name = "extra.zip", value = "0123" },
    { name = "extra.text", value = "7", type = "string" },
    { name = "raw", value = "[a, 1]", type = "literal" },
    { name = "size", value = "3000000" },
  ]
  set_list      = [{ name = "extra.hosts", value = ["a", "b"] }]
  set_sensitive = [{ name = "password", value = "made-up-4711" }]
}

resource "helm_release" "local" {
  name      = "local"
  namespace = kubernetes_namespace_v1.apps.id
  chart     = "${path.module}/shop"
  wait      = false
  values    = [sensitive("password: made-up-4711-too\nsize: 5")]
}
